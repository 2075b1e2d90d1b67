import { type EndPoint, EventStoreDBClient } from '@eventstore/db-client';
import services, { type StreamsClient } from '@eventstore/db-client/generated/streams_grpc_pb.js';
import type { AppendReq, ReadReq, ReadResp } from '@eventstore/db-client/generated/streams_pb.js';
import type { ClientReadableStream } from '@grpc/grpc-js';
import type { AppendVerdict } from '../event-store.js';
import { askForLeader } from './discovery.js';
import { OWN_SOCKET, targetOf } from './grpc.js';
import type { Location } from './location.js';
import { eventsOf, type ServerEvent } from './messages.js';
import { securityOf } from './security.js';

/** Events of other applications come by in `$all`, and may be as large as the server allows. */
const MAX_MESSAGE_BYTES = 17 * 1024 * 1024;

/** A node that is to take the calls or, as a seed, only to say which one does. */
export interface Contact extends EndPoint {
  readonly isSeed?: boolean;
}

/** Calls to one node, which must be the leader. The client signs each call. */
export class Channel extends EventStoreDBClient {
  private readonly closing = new AbortController();
  private streams: Promise<StreamsClient> | undefined;

  constructor(
    private readonly location: Location,
    private readonly contact: Contact,
  ) {
    const { connectionName, tls, credentials } = location;
    super({ endpoint: contact, connectionName }, { insecure: !tls }, credentials);
  }

  async append(requests: readonly AppendReq[], deadline: number): Promise<AppendVerdict> {
    const streams = await this.connect();
    return new Promise((resolve, reject) => {
      const call = streams.append(...this.callArguments({ requiresLeader: true }, { deadline }), (error, response) => {
        if (error) reject(error);
        else resolve(response.hasSuccess() ? 'appended' : 'conflict');
      });
      call.on('error', reject);
      for (const request of requests) call.write(request);
      call.end();
    });
  }

  async read(request: ReadReq, deadline: number): Promise<ServerEvent[]> {
    const events: ServerEvent[] = [];
    for await (const response of await this.open(request, deadline)) events.push(...eventsOf(response as ReadResp));
    return events;
  }

  async open(request: ReadReq, deadline: number): Promise<ClientReadableStream<ReadResp>> {
    const streams = await this.connect();
    return streams.read(request, ...this.callArguments({ requiresLeader: true }, { deadline }));
  }

  /** Calls that are under way run to their end. */
  close(): void {
    this.closing.abort();
    this.streams?.then(
      (streams) => streams.close(),
      () => undefined,
    );
  }

  private connect(): Promise<StreamsClient> {
    return (this.streams ??= this.newClient());
  }

  private async newClient(): Promise<StreamsClient> {
    const { keepAliveInterval, keepAliveTimeout } = this.location;
    const security = securityOf(this.location, this.closing.signal);
    const leader = this.contact.isSeed ? await askForLeader(this.contact, security) : this.contact;
    return new services.StreamsClient(targetOf(leader), security, {
      ...OWN_SOCKET,
      'grpc.max_receive_message_length': MAX_MESSAGE_BYTES,
      ...(keepAliveInterval > 0 && { 'grpc.keepalive_time_ms': keepAliveInterval }),
      ...(keepAliveTimeout > 0 && { 'grpc.keepalive_timeout_ms': keepAliveTimeout }),
    });
  }
}
