import * as fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { Queue } from "../../src/queue.ts";

afterEach(() => vi.useRealTimers());

const turn = (width, patienceMs = 60_000) => ({ width, patienceMs });

function blocked(width = 1) {
  const queue = new Queue();
  const { promise, resolve: release } = Promise.withResolvers();
  void queue.run(turn(width), () => promise);
  return { queue, release };
}

test("tasks start in order and never overlap more than each allows, even when some fail", async () => {
  vi.useFakeTimers();
  const task = fc.record({ width: fc.constantFrom(1, 2, 4), ms: fc.nat(20), fails: fc.boolean() });
  const property = fc.asyncProperty(fc.array(task, { maxLength: 30 }), async (tasks) => {
    const queue = new Queue();
    const running = new Set();
    const started = [];
    const run = (own, index) =>
      queue.run(turn(own.width), async () => {
        running.add(index);
        started.push([...running].every((other) => running.size <= tasks[other].width) ? index : "crowded");
        await new Promise((resolve) => setTimeout(resolve, own.ms));
        running.delete(index);
        if (own.fails) throw new Error("failed");
      });
    const outcomes = Promise.allSettled(tasks.map(run));
    await vi.runAllTimersAsync();
    expect(started).toEqual([...tasks.keys()]);
    expect((await outcomes).map(({ status }) => status === "rejected")).toEqual(tasks.map(({ fails }) => fails));
  });
  await fc.assert(property, { seed: 3, numRuns: 50 });
});

test("a task that runs out of patience never runs, and lets those behind it overlap", async () => {
  const { queue, release } = blocked(2);
  const write = vi.fn();
  const impatient = queue.run(turn(1, 5), write);
  const read = queue.run(turn(2), async () => "read");
  await expect(impatient).rejects.toMatchObject({
    kind: "unavailable",
    fix: expect.stringMatching(/Nothing was sent/),
  });
  expect(await read).toBe("read");
  release();
  await queue.alone(async () => {});
  expect(write).not.toHaveBeenCalled();
});

test("200 tasks may wait, and the next is refused at once", async () => {
  const { queue, release } = blocked();
  const waiting = Array.from({ length: 200 }, (_, index) => queue.alone(async () => index));
  await expect(queue.alone(async () => {})).rejects.toThrow(/200 calls waiting/);
  release();
  expect(await Promise.all(waiting)).toEqual([...waiting.keys()]);
});
