import { createServer, type Server } from "node:net";
import { Failure } from "../../failure.ts";
import { UsageError } from "../usage.ts";

export const loopback = "127.0.0.1";

export function portFromEnv(name: string, fallback: number, highest = 65535): number {
  const port = Number(process.env[name] || fallback);
  if (Number.isInteger(port) && port >= 1024 && port <= highest) return port;
  throw new UsageError(`${name} is "${process.env[name]}".`, `Set it to a port number from 1024 to ${highest}.`);
}

/** Listens on the port, or resolves to nothing if it is taken. */
export function holdPort(port: number): Promise<Server | undefined> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy());
    server.on("error", (error: NodeJS.ErrnoException) =>
      error.code === "EADDRINUSE" ? resolve(undefined) : reject(error),
    );
    server.listen(port, loopback, () => resolve(server));
  });
}

export async function isFree(port: number): Promise<boolean> {
  const server = await holdPort(port);
  if (server) await new Promise((resolve) => server.close(resolve));
  return server !== undefined;
}

/** `setting` is the environment variable that moves the port. */
export async function requireFree(port: number, setting: string): Promise<void> {
  if (await isFree(port)) return;
  const fix = `Stop the program that listens there, or set ${setting} to another port.`;
  throw new Failure("unavailable", `Port ${port} is in use.`, fix);
}

export function localPort(): number {
  return portFromEnv("PORT", 8787);
}
