import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** Runs Node in the checkout, where `plan-ledger` names the build. Gives the lines printed, or throws with them. */
export async function runNode(...args: string[]): Promise<string[]> {
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: CHECKOUT, timeout: 100_000 }).catch(
    (error) => Promise.reject(new Error(`${error.message}${error.stdout}`)),
  );
  return stdout.trimEnd().split('\n');
}
