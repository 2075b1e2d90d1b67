import { createRequire } from 'node:module';
import type { EndPoint } from '@eventstore/db-client';
import type * as Grpc from '@grpc/grpc-js';

const client = createRequire(import.meta.url).resolve('@eventstore/db-client');

/** The client's own copy of gRPC, which checks credentials by `instanceof` and so refuses those of any other copy. */
export const grpc = createRequire(client)('@grpc/grpc-js') as typeof Grpc;

/** The shared pool would hand a new channel the old one's dead socket, or its back-off of up to two minutes. */
export const OWN_SOCKET = { 'grpc.use_local_subchannel_pool': 1 };

export const targetOf = ({ address, port }: EndPoint): string => `dns:${address}:${port}`;
