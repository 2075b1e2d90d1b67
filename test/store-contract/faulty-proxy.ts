import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** Stands on loopback between a client and a test's own server, and loses what it is told to. */
export class FaultyProxy {
  /** While set, connections stay open and nothing passes. */
  isSilent = false;
  /** Called once, in place of passing on the server's next reply. */
  insteadOfNextReply: ((client: Socket) => void) | undefined;
  private readonly sockets = new Set<Socket>();
  private readonly listener = createServer((client) => this.relay(client));
  private serverPort = 0;

  /** The same URL, through the proxy. */
  async before(serverUrl: string): Promise<string> {
    const url = new URL(serverUrl);
    this.serverPort = Number(url.port);
    await once(this.listener.listen(0, '127.0.0.1'), 'listening');
    url.port = String((this.listener.address() as AddressInfo).port);
    return url.href;
  }

  close(): void {
    this.listener.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private relay(client: Socket): void {
    const server = connect(this.serverPort, '127.0.0.1');
    for (const socket of [client, server]) {
      this.sockets.add(socket);
      socket.on('error', () => undefined).on('close', () => [client, server].forEach((end) => end.end()));
    }
    client.on('data', (bytes) => this.isSilent || server.write(bytes));
    server.on('data', (bytes) => {
      const instead = this.insteadOfNextReply;
      this.insteadOfNextReply = undefined;
      if (instead) instead(client);
      else if (!this.isSilent) client.write(bytes);
    });
  }
}
