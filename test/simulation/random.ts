import { createCipheriv, hash } from 'node:crypto';
import { v4 as uuidV4 } from 'uuid';

const BLOCK = Buffer.alloc(4096);

/** Chance that repeats: the key stream of a cipher whose key is the seed. */
export class Random {
  private readonly cipher;
  private block = Buffer.alloc(0);
  private offset = 0;

  constructor(readonly seed: number) {
    this.cipher = createCipheriv('aes-256-ctr', hash('sha256', String(seed), 'buffer'), Buffer.alloc(16));
  }

  /** A whole number from 0 to `limit` - 1. */
  below(limit: number): number {
    if (this.offset === this.block.length) [this.block, this.offset] = [this.cipher.update(BLOCK), 0];
    this.offset += 4;
    return this.block.readUInt32BE(this.offset - 4) % limit;
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }

  pick<Value>(values: readonly Value[]): Value {
    return values[this.below(values.length)];
  }

  readonly uuid = (): string => uuidV4({ random: Uint8Array.from({ length: 16 }, () => this.below(256)) });
}
