import type { GroupReader } from '../../../pipeline/changes/kafka/group-reader.ts';
import type { FeedSink } from '../feed.ts';

type Offsets = Map<number, bigint>;

/** Commits offsets only after the runner has written everything that came before them, one request at a time. */
export class Committer {
  /** Resolves when no commit is under way. */
  idle = Promise.resolve();
  readonly #sink: FeedSink<never>;
  readonly #reader: GroupReader;
  #latest: Offsets | undefined;
  #written: Offsets | undefined;
  #failure: unknown;

  constructor(sink: FeedSink<never>, reader: GroupReader) {
    this.#sink = sink;
    this.#reader = reader;
  }

  /** Whether the offsets have moved since the last call. */
  commitWhenWritten(offsets: Offsets): boolean {
    const latest = this.#latest;
    if (
      latest?.size === offsets.size &&
      [...offsets].every(([partition, offset]) => latest.get(partition) === offset)
    ) {
      return false;
    }
    this.#latest = offsets;
    void this.#sink.written().then((written) => {
      if (!written) return;
      this.#written = offsets;
      this.idle = this.idle.then(() => this.#commitWritten());
    });
    return true;
  }

  throwIfFailed(): void {
    if (this.#failure) throw this.#failure;
  }

  async #commitWritten(): Promise<void> {
    const offsets = this.#written;
    this.#written = undefined;
    try {
      if (offsets) await this.#reader.commit(offsets);
    } catch (error) {
      this.#failure = error;
    }
  }
}
