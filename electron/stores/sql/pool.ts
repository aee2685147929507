import type { Connection } from './connection.ts';

/** Lends up to `size` connections at a time, opening them as needed and forgetting those that have ended. */
export class Pool {
  readonly #open: () => Promise<Connection>;
  readonly #idle: Connection[] = [];
  readonly #queue: (() => void)[] = [];
  #free: number;

  constructor(size: number, open: () => Promise<Connection>) {
    this.#free = size;
    this.#open = open;
  }

  async use<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#queue.push(resolve));
    let connection: Connection | undefined;
    try {
      do connection = this.#idle.pop();
      while (connection?.ended.aborted);
      connection ??= await this.#open();
      return await work(connection);
    } finally {
      if (connection) this.#idle.push(connection);
      const next = this.#queue.shift();
      if (next) next();
      else this.#free++;
    }
  }
}
