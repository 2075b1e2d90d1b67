import { hash } from 'node:crypto';

// The Merkle tree of RFC 6962, section 2.1.

const HASH_BYTES = 32;

const sha256 = (...parts: Uint8Array[]): Buffer => hash('sha256', Buffer.concat(parts), 'buffer');

export const leafHash = (data: string): Buffer => sha256(Buffer.of(0), Buffer.from(data));

const nodeHash = (left: Buffer, right: Buffer): Buffer => sha256(Buffer.of(1), left, right);

/** A tree of `size` leaves splits after the largest power of two below `size`. */
function splitOf(size: number): number {
  let split = 1;
  while (split * 2 < size) split *= 2;
  return split;
}

/** Hashes packed into one buffer, since an object for each would take several times the room. */
class HashList {
  length = 0;
  private bytes = Buffer.alloc(HASH_BYTES);

  push(entry: Buffer): void {
    if (this.bytes.length === this.length * HASH_BYTES) this.bytes = Buffer.concat([this.bytes], this.bytes.length * 2);
    entry.copy(this.bytes, this.length++ * HASH_BYTES);
  }

  at(index: number): Buffer {
    return this.bytes.subarray(index * HASH_BYTES, (index + 1) * HASH_BYTES);
  }
}

/** A tree that only grows, and answers for any size that it has had. */
export class MerkleTree {
  /** The hashes of the complete subtrees, by their number of leaves. */
  private readonly levels = new Map<number, HashList>();

  get size(): number {
    return this.levels.get(1)?.length ?? 0;
  }

  append(leaf: Buffer): void {
    for (let width = 1, node = leaf; ; width *= 2) {
      const level = this.levels.get(width) ?? new HashList();
      this.levels.set(width, level);
      level.push(node);
      if (level.length % 2 === 1) return;
      node = nodeHash(level.at(level.length - 2), node);
    }
  }

  /** MTH(D[0:size]). */
  root(size = this.size): Buffer {
    if (size > this.size) throw new RangeError(`The tree has only ${this.size} leaves`);
    return size === 0 ? sha256() : this.hashOf(0, size);
  }

  /** PATH(index, D[0:size]), section 2.1.1: the leaf's siblings, from the bottom up. */
  prove(index: number, size: number, start = 0): Buffer[] {
    if (size === 1) return [];
    const split = splitOf(size);
    return index < split
      ? [...this.prove(index, split, start), this.hashOf(start + split, size - split)]
      : [...this.prove(index - split, size - split, start + split), this.hashOf(start, split)];
  }

  private hashOf(start: number, size: number): Buffer {
    const complete = this.levels.get(size)?.at(start / size);
    if (complete) return complete;
    const split = splitOf(size);
    return nodeHash(this.hashOf(start, split), this.hashOf(start + split, size - split));
  }
}

/** The root that a path leads to, or nothing if it has not the shape of a path to that leaf. */
export function rootOfPath(leaf: Buffer, index: number, size: number, path: readonly Buffer[]): Buffer | undefined {
  const sibling = path.at(-1);
  if (size <= 1) return size === 1 && index === 0 && !sibling ? leaf : undefined;
  if (sibling?.length !== HASH_BYTES) return undefined;
  const split = splitOf(size);
  const isLeft = index < split;
  const below = rootOfPath(leaf, isLeft ? index : index - split, isLeft ? split : size - split, path.slice(0, -1));
  return below && (isLeft ? nodeHash(below, sibling) : nodeHash(sibling, below));
}
