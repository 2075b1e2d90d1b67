import type { EndPoint } from '@eventstore/db-client';
import services from '@eventstore/db-client/generated/gossip_grpc_pb.js';
import gossip, { type ClusterInfo } from '@eventstore/db-client/generated/gossip_pb.js';
import shared from '@eventstore/db-client/generated/shared_pb.js';
import type { ChannelCredentials } from '@grpc/grpc-js';
import { NO_LEADER } from './faults.js';
import { grpc, OWN_SOCKET, targetOf } from './grpc.js';

const GOSSIP_TIMEOUT_MS = 2000;

/** Asks one node who leads. The client's own discovery would hide why it failed, as with a bad certificate. */
export async function askForLeader(node: EndPoint, security: ChannelCredentials): Promise<EndPoint> {
  const client = new services.GossipClient(targetOf(node), security, OWN_SOCKET);
  const cluster = await new Promise<ClusterInfo>((resolve, reject) => {
    const deadline = Date.now() + GOSSIP_TIMEOUT_MS;
    client.read(new shared.Empty(), new grpc.Metadata(), { deadline }, (error, answer) => {
      client.close();
      if (error) reject(error);
      else resolve(answer);
    });
  });
  const leader = cluster
    .getMembersList()
    .find((member) => member.getIsAlive() && member.getState() === gossip.MemberInfo.VNodeState.LEADER)
    ?.getHttpEndPoint();
  if (!leader) throw new Error(NO_LEADER);
  return { address: leader.getAddress(), port: leader.getPort() };
}
