import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { ChannelCredentials } from '@grpc/grpc-js';
import { grpc } from './grpc.js';
import type { Location } from './location.js';

/** gRPC never gives up a TLS handshake, whose socket would keep the process alive. `closed` cuts it short. */
export function securityOf(location: Location, closed: AbortSignal): ChannelCredentials {
  if (!location.tls) return grpc.credentials.createInsecure();
  const security = grpc.credentials.createSsl(location.tlsCAFile, location.userKeyFile, location.userCertFile);
  const createConnector = security._createSecureConnector.bind(security);
  security._createSecureConnector = (...parameters) => {
    const connector = createConnector(...parameters);
    // gRPC sends an IP address as the server's name, which Node 25 refuses. The certificate is still checked for it.
    const { connectionOptions } = connector as typeof connector & { connectionOptions: ConnectionOptions };
    if (isIP(connectionOptions.servername ?? '')) delete connectionOptions.servername;
    const shakeHands = connector.connect.bind(connector);
    connector.connect = (socket) => {
      const cut = (): void => void socket.destroy();
      if (closed.aborted) setImmediate(cut);
      closed.addEventListener('abort', cut);
      return shakeHands(socket).finally(() => closed.removeEventListener('abort', cut));
    };
    return connector;
  };
  return security;
}
