import { nameOf, type Words } from '../../../shared/console/words.ts';
import type { TypedReply } from './resp.ts';

/** What the server remembers of a connection, followed from the commands that it accepted. */
export class ClientState {
  db: number;
  #queued: Words[] | undefined;
  #watching = false;
  #signedIn = false;

  constructor(db: number) {
    this.db = db;
  }

  get inTransaction(): boolean {
    return this.#queued !== undefined;
  }

  /** What `EXEC` would run. */
  get queued(): readonly Words[] {
    return this.#queued ?? [];
  }

  /** The next command has to go over the same connection as the last. */
  get isBound(): boolean {
    return this.inTransaction || this.#watching;
  }

  /** The command whose effect a new connection would silently lack. The database is not one: it is selected again. */
  get dependsOn(): string | undefined {
    if (this.inTransaction) return 'MULTI';
    if (this.#watching) return 'WATCH';
    return this.#signedIn ? 'AUTH' : undefined;
  }

  follow(words: Words, reply: TypedReply): void {
    const name = nameOf(words);
    if (this.#queued && (name === 'EXEC' || name === 'DISCARD')) {
      if (reply.type === 'error' && !reply.text.startsWith('EXECABORT')) return;
      const queued = this.#queued;
      this.#queued = undefined;
      this.#watching = false;
      if (reply.type === 'array')
        for (const [index, item] of reply.items.entries()) this.follow(queued[index] ?? [], item);
    } else if (reply.type === 'error') return;
    else if (this.#queued) this.#queued.push(words);
    else if (name === 'MULTI') this.#queued = [];
    else if (name === 'WATCH' || name === 'UNWATCH') this.#watching = name === 'WATCH';
    else if (name === 'SELECT') this.db = Number(words[1]);
    else if (name === 'AUTH' || (name === 'HELLO' && words.some((word) => /^auth$/i.test(word)))) this.#signedIn = true;
  }
}
