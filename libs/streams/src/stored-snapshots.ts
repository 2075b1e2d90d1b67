import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import type * as V8 from 'node:v8';
import type { EventStore, ShelvedSnapshot, SnapshotShelf } from '#event-store';
import { hashEndingOf, unseal } from './chain.js';
import { EVENT_FORMAT } from './envelope.js';
import { printsThrough, slotsEnd } from './key-prints.js';
import { recordAt } from './read-chain.js';
import type { Snapshot } from './snapshot.js';
import { weigh } from './weigh.js';

/** The text of the events between two snapshots. Few plans ever grow this long, so most are always folded whole. */
const SPACING_BYTES = 1024 * 1024;
/** A state of this weight doubles the spacing, so that snapshots stay smaller than the history. */
const HEAVY_STATE_BYTES = 512 * 1024;
const CHECKSUM_BYTES = 32;

/** How one kind of state is stored. */
export interface StoredForm<State> {
  /** Changes whenever the same events fold to another state, or another set of events is understood. */
  readonly edition: string;
  /** To and from what `structuredClone` can copy. */
  pack(state: State): unknown;
  unpack(packed: unknown): State;
  readonly spacingBytes?: number;
}

/** Loaded on first use, since hooks must start quickly and rarely meet a long stream. */
const load = (name: string): unknown => createRequire(import.meta.url)(name);
const v8 = (): typeof V8 => load('node:v8') as typeof V8;
const release = (): string => (load('plan-ledger/package.json') as { version: string }).version;

const ignore = (): undefined => undefined;

/**
 * Snapshots that are left in the store along a long stream. Each holds the state, and the fingerprints of the keys since
 * the snapshot before. They are only a cache: if one cannot be written, read or trusted, the events are folded instead.
 */
export class StoredSnapshots<State> {
  readonly spacingBytes: number;

  constructor(
    private readonly store: EventStore,
    private readonly shelf: SnapshotShelf,
    private readonly form: StoredForm<State>,
  ) {
    this.spacingBytes = form.spacingBytes ?? SPACING_BYTES;
  }

  /** Begins to store a snapshot, for which no caller waits, and gives it back marked as stored. */
  save(snapshot: Snapshot<State>): Snapshot<State> {
    this.write(snapshot).catch(ignore);
    return { ...snapshot, storedSequence: snapshot.sequence, bytesUntilStored: this.spacingAt(weigh(snapshot.state)) };
  }

  /** The latest snapshot before a sequence, if it fits. */
  async before(stream: string, sequence: number): Promise<Snapshot<State> | undefined> {
    return this.open(stream, (await this.shelf.before(stream, sequence).catch(ignore)) ?? []);
  }

  /** The latest of all. If it does not fit, the stream's snapshots are dropped, to make way for those of a whole fold. */
  async latest(stream: string): Promise<Snapshot<State> | undefined> {
    const shelved = (await this.shelf.before(stream, Number.MAX_SAFE_INTEGER).catch(ignore)) ?? [];
    const snapshot = await this.open(stream, shelved);
    if (!snapshot && shelved.length > 0) await this.shelf.drop(stream).catch(ignore);
    return snapshot;
  }

  private async write({ stream, sequence, ending, state, prints, storedSequence }: Snapshot<State>): Promise<void> {
    if (state === undefined || ending === undefined) return;
    const allPrints = printsThrough(prints, sequence);
    const packed = v8().serialize(this.form.pack(state));
    await this.shelf.put({
      stream,
      sequence,
      ending,
      keys: allPrints.subarray(slotsEnd(storedSequence)),
      state: Buffer.concat([this.checksumOf(ending, allPrints, packed), packed]),
    });
  }

  private async open(stream: string, shelved: readonly ShelvedSnapshot[]): Promise<Snapshot<State> | undefined> {
    const last = shelved.at(-1);
    if (!last?.state) return undefined;
    const { sequence } = last;
    const record = await recordAt(this.store, stream, sequence);
    if (!record) return undefined;
    try {
      const { hash, revision, at } = unseal(stream, sequence, record.text);
      const ending = hashEndingOf(record.text, hash);
      const prints = Buffer.alloc(slotsEnd(sequence));
      for (const { sequence, keys } of shelved) prints.set(keys, slotsEnd(sequence) - keys.length);
      const packed = last.state.subarray(CHECKSUM_BYTES);
      if (!this.checksumOf(ending, prints, packed).equals(last.state.subarray(0, CHECKSUM_BYTES))) return undefined;

      const state = this.form.unpack(v8().deserialize(packed));
      const weighedBytes = weigh(state);
      const stored = { storedSequence: sequence, bytesUntilStored: this.spacingAt(weighedBytes), isResumed: true };
      return { stream, sequence, hash, ending, revision, at, state, prints, weighedBytes, addedBytes: 0, ...stored };
    } catch {
      // If the event itself is damaged, the fold will meet it and say so.
      return undefined;
    }
  }

  /** Ties a state to its event's hash and to this version. It covers every key, so a lost earlier snapshot shows too. */
  private checksumOf(ending: string | undefined, prints: Buffer, packed: Buffer): Buffer {
    const origin = JSON.stringify([release(), EVENT_FORMAT, this.form.edition, ending]);
    return createHash('sha256').update(origin).update(prints).update(packed).digest();
  }

  private spacingAt(stateBytes: number): number {
    return this.spacingBytes * (1 + stateBytes / HEAVY_STATE_BYTES);
  }
}
