import { createPrivateKey, generateKeyPairSync, hash, type KeyObject } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readOrMake, secretPath } from '#access';
import { type Checkpoint, parseCheckpoint, publicKeyText, signCheckpoint, type TreeHead } from './checkpoint.js';

export const defaultKeyPath = (): string => secretPath('checkpoint.key');

/** Nothing was signed. The message is one line for a person. */
export class SigningError extends Error {
  override readonly name = 'SigningError';
}

const newKey = (): string =>
  generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();

/** An Ed25519 key in a file, and beside it the last checkpoint that it signed for each ledger. */
export class SigningKey {
  private readonly key: KeyObject;

  constructor(readonly path: string) {
    const pem = readOrMake(path, newKey);
    try {
      this.key = createPrivateKey(pem);
      if (this.key.asymmetricKeyType !== 'ed25519')
        throw new TypeError(`It is of type ${this.key.asymmetricKeyType ?? ''}`);
    } catch (cause) {
      throw new SigningError(`${path} is not an Ed25519 private key in PEM form. Name a new file to have one made.`, {
        cause,
      });
    }
  }

  publicKey(origin: string): string {
    return publicKeyText(origin, this.key);
  }

  lastSigned(origin: string): Checkpoint | undefined {
    const size = this.signedSizes(origin).at(-1);
    if (size === undefined) return undefined;
    const path = join(this.folderOf(origin), String(size));
    const checkpoint = parseCheckpoint(readFileSync(path, 'utf8'));
    if (!checkpoint)
      throw new SigningError(`${path} should hold the last checkpoint that this key signed, and does not.`);
    return checkpoint;
  }

  /** The checkpoint is on disk before anyone sees it. Files go by size, so a slow process cannot overwrite a later one. */
  sign(head: TreeHead): string {
    const note = signCheckpoint(head, this.key);
    const pathOf = (size: number): string => join(this.folderOf(head.origin), String(size));
    if (readOrMake(pathOf(head.size), () => note) !== note)
      throw new SigningError(`This key has signed another tree of ${head.size} leaves for this ledger.`);
    for (const size of this.signedSizes(head.origin).slice(0, -2)) rmSync(pathOf(size), { force: true });
    return note;
  }

  /** The origin comes from the store, so it is not trusted as a path. */
  private folderOf(origin: string): string {
    return join(`${this.path}.signed`, hash('sha256', origin).slice(0, 32));
  }

  private signedSizes(origin: string): number[] {
    const names = existsSync(this.folderOf(origin)) ? readdirSync(this.folderOf(origin)) : [];
    return names.flatMap((name) => (/^\d+$/.test(name) ? Number(name) : [])).sort((a, b) => a - b);
  }
}
