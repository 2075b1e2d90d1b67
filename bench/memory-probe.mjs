// Preloaded into a measured process. It answers each connection to MEMORY_PROBE with what it holds after a full GC.
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const COLLECTIONS = 3;

createServer(async (socket) => {
  // Finalizers run between collections, and let go of more.
  for (let count = 0; count < COLLECTIONS; count++) {
    await sleep(50);
    globalThis.gc();
  }
  const { heapUsed, external, rss } = process.memoryUsage();
  const resources = process.getActiveResourcesInfo();
  const timers = resources.filter((kind) => kind === 'Timeout' || kind === 'Immediate').length;
  const [heapMb, residentMb] = [(heapUsed + external) / 1e6, rss / 1e6];
  socket.end(JSON.stringify({ heapMb, residentMb, timers, handles: resources.length - timers }));
})
  .listen(process.env.MEMORY_PROBE)
  .unref();
