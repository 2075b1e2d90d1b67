// Runs the stand-in server: prints its URL, and ends on SIGTERM or SIGINT. Its events are kept only in memory.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

// Node 20 cannot run TypeScript, and the compiled file must stand where it finds the packages.
const cache = fileURLToPath(import.meta.resolve('../../../node_modules/.cache'));
mkdirSync(cache, { recursive: true });
const folder = mkdtempSync(join(cache, 'stand-in-'));
const outfile = join(folder, 'stand-in.mjs');
const entryPoints = [fileURLToPath(import.meta.resolve('./stand-in.ts'))];
await build({ entryPoints, outfile, bundle: true, packages: 'external', platform: 'node', format: 'esm' });
const { StandIn } = await import(pathToFileURL(outfile));
rmSync(folder, { recursive: true });

const server = await new StandIn().start();
for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => server.stop());
process.stdout.write(`${server.url}\n`);
