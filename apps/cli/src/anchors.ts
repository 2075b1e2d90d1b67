import { existsSync } from 'node:fs';
import { type Anchors, parseCheckpoint, parsePublicKey } from '#audit';
import { UsageError } from './exit.js';
import { shortTextOf } from './text-files.js';

export interface AnchorOptions {
  readonly publicKey?: string;
  readonly since?: string;
}

/** The key and the checkpoint that an auditor kept elsewhere, each given as itself or as a file that holds it. */
export async function anchorsOf({ publicKey, since }: AnchorOptions): Promise<Anchors> {
  return {
    publicKey: await read(publicKey, parsePublicKey, '--public-key takes the key that `checkpoint` printed'),
    since: await read(since, parseCheckpoint, '--since takes a checkpoint as `checkpoint` printed it, without --json'),
  };
}

async function read<Value>(
  given: string | undefined,
  parse: (text: string) => Value | undefined,
  expected: string,
): Promise<Value | undefined> {
  if (given === undefined) return undefined;
  const value = parse(existsSync(given) ? await shortTextOf(given) : given);
  if (!value) throw new UsageError(`${expected}, or a file that holds it.`);
  return value;
}
