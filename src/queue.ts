import { Failure } from "./failure.ts";

const MAX_WAITING = 200;

export type Turn = {
  /** How many tasks may run at once, this one included. At 1 it runs alone. */
  width: number;
  patienceMs: number;
};

type Waiter = { width: number; start: () => void };

/** First in, first out. Neighbours overlap only as far as every one of them allows. */
export class Queue {
  readonly #waiting: Waiter[] = [];
  readonly #running = new Set<Waiter>();

  async run<T>(turn: Turn, task: () => Promise<T>): Promise<T> {
    const waiter = await this.#wait(turn);
    try {
      return await task();
    } finally {
      this.#running.delete(waiter);
      this.#advance();
    }
  }

  alone<T>(task: () => Promise<T>): Promise<T> {
    return this.run({ width: 1, patienceMs: 30_000 }, task);
  }

  #wait({ width, patienceMs }: Turn): Promise<Waiter> {
    const fix = "Nothing was sent to Odoo. Try again in a moment.";
    if (this.#waiting.length >= MAX_WAITING) {
      throw new Failure("unavailable", `This team already has ${MAX_WAITING} calls waiting, which is the limit.`, fix);
    }
    return new Promise((resolve, reject) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      const waiter: Waiter = {
        width,
        start: () => {
          if (timer !== undefined) clearTimeout(timer);
          resolve(waiter);
        },
      };
      this.#waiting.push(waiter);
      this.#advance();
      if (this.#running.has(waiter)) return;
      timer = setTimeout(() => {
        this.#waiting.splice(this.#waiting.indexOf(waiter), 1);
        reject(new Failure("unavailable", "The call waited too long behind this team's earlier calls.", fix));
        this.#advance();
      }, patienceMs);
    });
  }

  #advance(): void {
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      if ([next, ...this.#running].some(({ width }) => this.#running.size >= width)) return;
      this.#waiting.shift();
      this.#running.add(next);
      next.start();
    }
  }
}
