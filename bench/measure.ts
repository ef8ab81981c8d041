export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

export async function time(task) {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

/** The median milliseconds of each named task. They take turns, and rotate who starts, so that noise hits all alike. */
export async function interleave(tasks, { rounds, warmUp = Math.ceil(rounds / 5) }) {
  const names = Object.keys(tasks);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const index of names.keys()) {
      const name = names[(round + index) % names.length];
      samples[name].push(await time(tasks[name]));
    }
  }
  return Object.fromEntries(names.map((name) => [name, median(samples[name].slice(warmUp))]));
}

export const atOnce = (count, task) => Promise.all(Array.from({ length: count }, () => task()));

export const ms = (value) => `${value.toFixed(value < 10 ? 2 : 1)} ms`;

export const compared = (work, ours, baseline, target = undefined) => ({
  work,
  ours: ms(ours),
  baseline: ms(baseline),
  ratio: ours / baseline,
  target,
});
