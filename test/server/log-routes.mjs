// Loaded into a server with --import, so that a test learns of a route that nobody has listed anywhere.
import { subscribe } from 'node:diagnostics_channel';

subscribe('fastify.initialization', ({ fastify }) =>
  fastify.addHook('onRoute', ({ method, url }) => {
    for (const verb of [method].flat()) process.stderr.write(`route ${verb} ${url}\n`);
  }),
);
