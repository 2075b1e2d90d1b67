// Module hooks that let Node run the TypeScript source as Jest does, so that a simulation needs no build.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transformFile } from '@swc/core';
import jestConfig from '../../jest.config.js';

const [, swcOptions] = jestConfig.transform['\\.ts$'];

export function resolve(specifier, context, next) {
  const source = specifier.replace(/\.js$/, '.ts');
  const isSource = specifier.startsWith('.') && existsSync(new URL(source, context.parentURL));
  const conditions = ['plan-ledger-source', ...context.conditions];
  return next(isSource ? source : specifier, { ...context, conditions });
}

export async function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context);
  const { code } = await transformFile(fileURLToPath(url), { ...swcOptions, sourceMaps: 'inline' });
  return { format: 'module', source: code, shortCircuit: true };
}
