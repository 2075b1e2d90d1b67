import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import shared from '@eventstore/db-client/generated/shared_pb.js';
import streams from '@eventstore/db-client/generated/streams_pb.js';
import { Metadata, status } from '@grpc/grpc-js';
import type { Log, LoggedEvent } from './log.js';

/** `drop-*` fail the call and `hold-*` never answer it; after `*-reply` the events are written. */
export type AppendFault = 'drop-request' | 'drop-reply' | 'hold-request' | 'hold-reply';

export class Faults {
  /** Takes calls and never answers them. */
  isSilent = false;
  deniesAccess = false;
  /** `USER:PASSWORD`, without which a call is turned away. */
  requiredLogin: string | undefined;
  /** Makes this node a follower of the one on that port. */
  leaderPort: number | undefined;
  /** Its gossip names no leader. */
  isInElection = false;
  maxAppendBytes = 1024 * 1024;
  /** Asked for each append that has arrived whole. */
  onAppend: () => AppendFault | undefined | void = () => undefined;
}

const { AppendResp, ReadResp } = streams;
const CHECKPOINT_WINDOW = 32;
const nameOf = (options) => Buffer.from(options.getStreamIdentifier().getStreamName_asU8()).toString();

function failure(code: status, details: string, trailers: Record<string, string> = {}) {
  const metadata = new Metadata();
  for (const [key, value] of Object.entries(trailers)) metadata.set(key, value);
  return { code, details, metadata };
}

/** Streams/Append and Streams/Read, as the server's documentation describes them. */
export class StreamsService {
  readonly subscriptions = new Set<{ end(): void; emit(name: string, error: object): void }>();
  eventsPushed = 0;

  constructor(
    private readonly log: Log,
    private readonly faults: Faults,
  ) {}

  append(call, reply): void {
    const requests = [];
    call.on('data', (request) => requests.push(request));
    call.on('end', () => {
      if (this.faults.isSilent || call.cancelled) return;
      const refusal = this.refusalOf(call);
      if (refusal) return reply(refusal);

      const events = requests.slice(1).map((request) => proposedEvent(request.getProposedMessage()));
      const limit = this.faults.maxAppendBytes;
      if (events.reduce((sum, { data, type }) => sum + data.length + type.length, 0) > limit) {
        const trailers = { exception: 'maximum-append-size-exceeded', 'maximum-append-size': String(limit) };
        return reply(failure(status.INVALID_ARGUMENT, 'Maximum append size exceeded', trailers));
      }
      const fault = this.faults.onAppend() || undefined;
      const response = fault?.endsWith('request') ? undefined : this.write(requests[0].getOptions(), events);
      if (!fault) reply(null, response);
      else if (fault.startsWith('drop')) reply(failure(status.UNAVAILABLE, 'Connection dropped'));
    });
  }

  async read(call): Promise<void> {
    if (this.faults.isSilent) return;
    const refusal = this.refusalOf(call);
    if (refusal) return call.emit('error', refusal);

    const options = call.request.getOptions();
    const count = Number(options.getCount());
    if (options.hasStream()) return this.readStream(call, options.getStream(), count);

    const { all } = this.log;
    const from = options.getAll();
    const start = from.hasPosition()
      ? this.log.indexAt(Number(from.getPosition().getCommitPosition()))
      : Number(from.hasEnd()) * all.length;
    if (start === -1) return call.emit('error', failure(status.INVALID_ARGUMENT, 'Invalid position'));
    if (options.hasSubscription()) {
      return this.subscribe(call, from.hasPosition() ? Math.min(start + 1, all.length) : start, options.getFilter());
    }
    const isBackwards = options.getReadDirection() === streams.ReadReq.Options.ReadDirection.BACKWARDS;
    send(call, isBackwards ? all.slice(Math.max(start - count, 0), start).reverse() : all.slice(start, start + count));
  }

  private write(options, events) {
    const stream = nameOf(options);
    const expected = options.hasAny() ? 'any' : options.hasNoStream() ? -1 : Number(options.getRevision());
    const last = this.log.append(stream, expected, events);
    if (last) {
      const position = at(new AppendResp.Position(), last);
      const success = new AppendResp.Success().setCurrentRevision(String(last.revision)).setPosition(position);
      return new AppendResp().setSuccess(success);
    }
    const wrong = new AppendResp.WrongExpectedVersion();
    const { length } = this.log.stream(stream);
    if (length === 0) wrong.setCurrentNoStream(new shared.Empty());
    else wrong.setCurrentRevision(String(length - 1));
    return new AppendResp().setWrongExpectedVersion(wrong);
  }

  private readStream(call, options, count: number): void {
    const events = this.log.stream(nameOf(options));
    if (events.length === 0) {
      const notFound = new ReadResp.StreamNotFound().setStreamIdentifier(options.getStreamIdentifier());
      call.write(new ReadResp().setStreamNotFound(notFound));
    }
    const start = Number(options.getRevision());
    send(call, events.slice(start, start + count));
  }

  private async subscribe(call, start: number, filter): Promise<void> {
    const prefixes: string[] = filter?.getStreamIdentifier().getPrefixList() ?? [''];
    const ending = new AbortController();
    const { signal } = ending;
    const push = async (response) => call.writableEnded || call.write(response) || once(call, 'drain', { signal });
    this.subscriptions.add(call);
    for (const name of ['cancelled', 'close', 'error']) call.on(name, () => ending.abort());
    try {
      await push(
        new ReadResp().setConfirmation(new ReadResp.SubscriptionConfirmation().setSubscriptionId(randomUUID())),
      );
      for (let index = start; !signal.aborted; index++) {
        while (index >= this.log.all.length) await once(this.log, 'grown', { signal });
        const event = this.log.all[index];
        if (prefixes.some((prefix) => event.stream.startsWith(prefix))) {
          this.eventsPushed += 1;
          await push(eventResponse(event));
        }
        if (index % CHECKPOINT_WINDOW === 0)
          await push(new ReadResp().setCheckpoint(at(new ReadResp.Checkpoint(), event)));
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.subscriptions.delete(call);
    }
  }

  private refusalOf(call) {
    const { deniesAccess, leaderPort, requiredLogin } = this.faults;
    if (
      requiredLogin &&
      call.metadata.get('authorization')[0] !== `Basic ${Buffer.from(requiredLogin).toString('base64')}`
    )
      return failure(status.UNAUTHENTICATED, 'Bad gRPC response. HTTP status code: 401');
    if (deniesAccess) return failure(status.PERMISSION_DENIED, 'Access denied', { exception: 'access-denied' });
    if (leaderPort === undefined || call.metadata.get('requires-leader')[0] !== 'true') return undefined;
    return failure(status.NOT_FOUND, 'Leader info available', {
      exception: 'not-leader',
      'leader-endpoint-host': '127.0.0.1',
      'leader-endpoint-port': String(leaderPort),
    });
  }
}

function proposedEvent(message) {
  const metadata = message.getMetadataMap();
  const [type, contentType] = [metadata.get('type'), metadata.get('content-type')];
  return {
    id: message.getId().getString().toLowerCase(),
    type,
    contentType,
    data: Buffer.from(message.getData_asU8()),
  };
}

function send(call, events: LoggedEvent[]): void {
  for (const event of events) call.write(eventResponse(event));
  call.end();
}

function at(message, { position }: LoggedEvent) {
  return message.setCommitPosition(String(position)).setPreparePosition(String(position));
}

function eventResponse(event: LoggedEvent) {
  const recorded = at(new ReadResp.ReadEvent.RecordedEvent(), event)
    .setId(new shared.UUID().setString(event.id))
    .setStreamIdentifier(new shared.StreamIdentifier().setStreamName(Buffer.from(event.stream)))
    .setStreamRevision(String(event.revision))
    .setData(event.data);
  recorded.getMetadataMap().set('type', event.type).set('content-type', event.contentType);
  return new ReadResp().setEvent(new ReadResp.ReadEvent().setEvent(recorded).setCommitPosition(String(event.position)));
}
