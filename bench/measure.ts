import { readdirSync, readFileSync } from "node:fs";

/** By nearest rank, so with fewer than 20 values the 95th percentile is the largest. */
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export const median = (values) => percentile(values, 0.5);

export async function time(task) {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

/** The milliseconds that each named task took. They take turns, and rotate who starts, so that noise hits all alike. */
export async function interleave(tasks, { rounds, warmUp = Math.ceil(rounds / 5) }) {
  const names = Object.keys(tasks);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = -warmUp; round < rounds; round++) {
    for (const index of names.keys()) {
      const name = names[(warmUp + round + index) % names.length];
      const took = await time(tasks[name]);
      if (round >= 0) samples[name].push(took);
    }
  }
  return samples;
}

/** Takes 30 samples, or as few as 3 where they are slow. */
export async function sample(take) {
  const samples = [];
  const end = performance.now() + 1200;
  while (samples.length < 3 || (samples.length < 30 && performance.now() < end)) samples.push(await take());
  return samples;
}

/** All the processor time that a gateway's workerd has used, with its local D1 and R2. Needs Linux. */
export function cpuMs(gateway) {
  const threads = gateway.pids().flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((id) => `${pid}/task/${id}`));
  return threads.reduce((sum, id) => sum + Number.parseInt(readFileSync(`/proc/${id}/schedstat`, "utf8"), 10), 0) / 1e6;
}

export const atOnce = (count, task) => Promise.all(Array.from({ length: count }, () => task()));

export const ms = (value) => `${value.toFixed(value < 3 ? 2 : value < 30 ? 1 : 0)} ms`;

export const times = (ratio) => `${ratio.toFixed(2)}×`;

export const spread = (samples) => ({ Median: ms(median(samples)), p95: ms(percentile(samples, 0.95)) });

export const TRANSPORTS = ["json2", "jsonrpc", "xmlrpc"];

/** Takes one list of samples for each of `TRANSPORTS`. */
export const byTransport = ([json2, jsonrpc, xmlrpc]) => ({
  ...spread(json2),
  "JSON-RPC": ms(median(jsonrpc)),
  "XML-RPC": ms(median(xmlrpc)),
});

export const compared = (Work, ours, baseline, Target = undefined) => ({
  Work,
  ...spread(ours),
  Baseline: ms(median(baseline)),
  Ratio: times(median(ours) / median(baseline)),
  Target,
});
