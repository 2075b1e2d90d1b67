// The client's own append and read pass JSON through `stringify` and `parse`, which would rewrite the text,
// and its reads take no deadline. So the requests are built here, from the client's generated classes.
import shared from '@eventstore/db-client/generated/shared_pb.js';
import streams, { type AppendReq, type ReadReq, type ReadResp } from '@eventstore/db-client/generated/streams_pb.js';
import type { FeedRecord, NewRecord, Position } from '../event-store.js';
import { formatPosition, parsePosition } from './position.js';

/** Any event of the server, ours or not, under its full stream name. */
export interface ServerEvent extends FeedRecord {
  readonly id: string;
}

export type Direction = 'forwards' | 'backwards';

const { Options } = streams.ReadReq;
const empty = (): shared.Empty => new shared.Empty();
const identify = (stream: string): shared.StreamIdentifier =>
  new shared.StreamIdentifier().setStreamName(Buffer.from(stream));

export function appendRequests(stream: string, expectedVersion: number, records: readonly NewRecord[]): AppendReq[] {
  const options = new streams.AppendReq.Options().setStreamIdentifier(identify(stream));
  if (expectedVersion === 0) options.setNoStream(empty());
  else options.setRevision(String(expectedVersion - 1));

  const events = records.map(({ id, type, text }) => {
    const event = new streams.AppendReq.ProposedMessage().setId(new shared.UUID().setString(id));
    event.setData(Buffer.from(text)).getMetadataMap().set('type', type).set('content-type', 'application/json');
    return new streams.AppendReq().setProposedMessage(event);
  });
  return [new streams.AppendReq().setOptions(options), ...events];
}

/** Revisions count from 0, so the event after sequence n has revision n. */
export function streamRequest(stream: string, afterSequence: number, count: number): ReadReq {
  const start = new Options.StreamOptions().setStreamIdentifier(identify(stream)).setRevision(String(afterSequence));
  return request(new Options().setStream(start).setCount(String(count)).setNoFilter(empty()));
}

export function logRequest(from: Position | undefined, direction: Direction, count: number): ReadReq {
  const { FORWARDS, BACKWARDS } = Options.ReadDirection;
  const options = new Options().setAll(logStart(from, direction)).setCount(String(count)).setNoFilter(empty());
  return request(options.setReadDirection(direction === 'forwards' ? FORWARDS : BACKWARDS));
}

export function subscriptionRequest(prefix: string, after: Position | undefined): ReadReq {
  const filter = new Options.FilterOptions()
    .setStreamIdentifier(new Options.FilterOptions.Expression().setPrefixList([prefix]))
    .setCount(empty())
    .setCheckpointintervalmultiplier(32);
  const options = new Options().setAll(logStart(after, 'forwards')).setFilter(filter);
  return request(options.setSubscription(new Options.SubscriptionOptions()));
}

/** Confirmations, checkpoints and "stream not found" hold no event. */
export function eventsOf(response: ReadResp): ServerEvent[] {
  const event = response.getEvent()?.getEvent();
  if (!event) return [];
  return [
    {
      id: event.getId()?.getString() ?? '',
      stream: Buffer.from(event.getStreamIdentifier()?.getStreamName_asU8() ?? []).toString(),
      sequence: Number(event.getStreamRevision()) + 1,
      text: Buffer.from(event.getData_asU8()).toString(),
      position: formatPosition(event.getCommitPosition(), event.getPreparePosition()),
    },
  ];
}

function logStart(from: Position | undefined, direction: Direction): ReadReq.Options.AllOptions {
  const start = new Options.AllOptions();
  if (from === undefined) return direction === 'forwards' ? start.setStart(empty()) : start.setEnd(empty());
  const { commit, prepare } = parsePosition(from);
  return start.setPosition(
    new Options.Position().setCommitPosition(String(commit)).setPreparePosition(String(prepare)),
  );
}

function request(options: ReadReq.Options): ReadReq {
  return new streams.ReadReq().setOptions(options.setUuidOption(new Options.UUIDOption().setString(empty())));
}
