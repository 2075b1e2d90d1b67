// First of all, since the bundler may order a shared chunk so that Nest's decorators run before Nest imports this.
import 'reflect-metadata';
import { readFileSync } from 'node:fs';
import { reportFault } from './exit.js';
import { createProgram } from './program.js';

// This file runs as dist/bin/plan-ledger.js.
const manifest = new URL('../../package.json', import.meta.url);
const { version } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string };

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportFault(new Error(`Cannot write the output: ${error.message}`));
});
process.stderr.on('error', () => undefined);

await createProgram(version).parseAsync().catch(reportFault);
