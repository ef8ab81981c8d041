import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { startGateway } from "../test/live/support/gateway.ts";

/** Runs `task` on a gateway of its own, and gives the most that its isolate's heap and buffers held. */
export async function peakMemory(task, { withGarbage = true } = {}) {
  const gateway = await startGateway({ inspectorPort: 0 });
  const socket = new WebSocket(await gateway.inspector());
  const waiting = new Map();
  socket.onmessage = ({ data }) => {
    const { id, result } = JSON.parse(data);
    waiting.get(id)?.(result);
  };
  await once(socket, "open");
  const ask = (method) =>
    new Promise((resolve) => {
      waiting.set(waiting.size + 1, resolve);
      socket.send(JSON.stringify({ id: waiting.size, method }));
    });
  const used = async () => {
    if (!withGarbage) await ask("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize = 0 } = await ask("Runtime.getHeapUsage");
    return (usedSize + backingStorageSize) / 2 ** 20;
  };
  let [peak, isRunning] = [0, true];
  const sampling = (async () => {
    for (; isRunning; await sleep(withGarbage ? 20 : 100)) peak = Math.max(peak, await used());
  })();
  try {
    await task(gateway);
  } finally {
    isRunning = false;
    await sampling;
    socket.close();
    await gateway.stop();
  }
  return peak;
}

export const megabytes = (value) => `${value.toFixed(0)} MB`;
