import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import gossipServices from '@eventstore/db-client/generated/gossip_grpc_pb.js';
import gossip from '@eventstore/db-client/generated/gossip_pb.js';
import streamsServices from '@eventstore/db-client/generated/streams_grpc_pb.js';
import { Server, ServerCredentials, status } from '@grpc/grpc-js';
import { Log } from './log.js';
import { Faults, StreamsService } from './streams-service.js';

/** Adds a prefix that no other store has, so that many tests can share one server. */
export const withNewPrefix = (url: string) =>
  `${url}${url.includes('?') ? '&' : '?'}streamPrefix=test_${randomUUID().replaceAll('-', '')}.`;

/** A gRPC server on loopback that stands in for one EventStoreDB node. Its events outlast `stop` and `start`. */
export class StandIn {
  readonly log = new Log();
  readonly faults = new Faults();
  readonly streams = new StreamsService(this.log, this.faults);
  port = 0;
  private server: Server | undefined;

  constructor(private readonly security = ServerCredentials.createInsecure()) {}

  get url(): string {
    return `esdb://127.0.0.1:${this.port}?tls=false`;
  }

  newStoreUrl(): string {
    return withNewPrefix(this.url);
  }

  async start(): Promise<this> {
    const server = new Server();
    server.addService(streamsServices.StreamsService, {
      append: (call, reply) => this.streams.append(call, reply),
      read: (call) => this.streams.read(call),
    });
    server.addService(gossipServices.GossipService, {
      read: (_, reply) => this.faults.isSilent || reply(null, this.cluster()),
    });
    const bind = promisify(server.bindAsync.bind(server));
    this.port = await bind(`127.0.0.1:${this.port}`, this.security);
    this.server = server;
    return this;
  }

  /** Cuts every connection at once, as a crash does. */
  async stop(): Promise<void> {
    this.server?.forceShutdown();
    this.server = undefined;
  }

  dropSubscriptions(how: 'quietly' | 'with an error'): void {
    for (const call of this.streams.subscriptions) {
      if (how === 'quietly') call.end();
      else call.emit('error', { code: status.ABORTED, details: 'Consumer too slow' });
    }
  }

  private cluster() {
    const endpoint = new gossip.EndPoint().setAddress('127.0.0.1').setPort(this.faults.leaderPort ?? this.port);
    const { LEADER, PRELEADER } = gossip.MemberInfo.VNodeState;
    const member = new gossip.MemberInfo().setState(this.faults.isInElection ? PRELEADER : LEADER).setIsAlive(true);
    return new gossip.ClusterInfo().setMembersList([member.setHttpEndPoint(endpoint)]);
  }
}
