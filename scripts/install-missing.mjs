// Lets `npm test` and `npm start` work on a fresh clone. It runs before any dependency exists, so it uses none.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const { dependencies, peerDependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const names = Object.keys({ ...dependencies, ...peerDependencies, ...devDependencies });

if (!names.every((name) => existsSync(`node_modules/${name}/package.json`))) {
  console.error('Installing dependencies. Where SQLite has to be compiled, this takes a few minutes.');
  const { status } = spawnSync('npm install --include=dev --no-save --no-audit --no-fund', {
    shell: true,
    stdio: 'inherit',
  });
  process.exitCode = status ?? 1;
}
