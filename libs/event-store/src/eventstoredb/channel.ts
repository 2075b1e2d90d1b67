import { type EndPoint, EventStoreDBClient } from '@eventstore/db-client';
import services, { type StreamsClient } from '@eventstore/db-client/generated/streams_grpc_pb.js';
import type { AppendReq, ReadReq, ReadResp } from '@eventstore/db-client/generated/streams_pb.js';
import type { ClientReadableStream } from '@grpc/grpc-js';
import type { AppendVerdict } from '../event-store.js';
import type { Location } from './location.js';
import { eventsOf, type ServerEvent } from './messages.js';
import { securityOf } from './security.js';

const GOSSIP_TIMEOUT_SECONDS = 2;
/** Events of other applications come by in `$all`, and may be as large as the server allows. */
const MAX_MESSAGE_BYTES = 17 * 1024 * 1024;

/** Calls to one node, which must be the leader. The client finds that node and signs each call. */
export class Channel extends EventStoreDBClient {
  private readonly closing = new AbortController();
  private streams: Promise<StreamsClient> | undefined;

  constructor(
    private readonly location: Location,
    private readonly leader?: EndPoint,
  ) {
    const { hosts, connectionName, tls, tlsCAFile, userCertFile, userKeyFile } = location;
    super(
      { endpoints: [...hosts], connectionName, maxDiscoverAttempts: 1, gossipTimeout: GOSSIP_TIMEOUT_SECONDS },
      { insecure: !tls, rootCertificate: tlsCAFile, userCertFile, userKeyFile },
      location.credentials,
    );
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
    const { keepAliveInterval, keepAliveTimeout } = this.location;
    return (this.streams ??= this.findNode().then((address) => {
      return new services.StreamsClient(address, securityOf(this.location, this.closing.signal), {
        // The shared pool would hand a new channel the old one's dead socket, or its back-off of up to two minutes.
        'grpc.use_local_subchannel_pool': 1,
        'grpc.max_receive_message_length': MAX_MESSAGE_BYTES,
        ...(keepAliveInterval > 0 && { 'grpc.keepalive_time_ms': keepAliveInterval }),
        ...(keepAliveTimeout > 0 && { 'grpc.keepalive_timeout_ms': keepAliveTimeout }),
      });
    }));
  }

  private async findNode(): Promise<string> {
    const node = this.leader ?? (this.location.discovers ? undefined : this.location.hosts[0]);
    return node ? `dns:${node.address}:${node.port}` : `dns:${await this.resolveUri()}`;
  }
}
