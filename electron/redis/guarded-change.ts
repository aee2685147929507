import type { Bytes } from '../../shared/bytes.ts';
import type { Command, Reply } from './store.ts';

/** Writes to one key, made atomically and only if every check still gets the reply that it got before. */
export interface GuardedChange {
  key: Bytes;
  /** Other keys that the commands name. In a cluster they must share the slot of `key`. */
  otherKeys?: Bytes[];
  /**
   * Reads, with replies that have a fixed order (`HMGET`, not `HGETALL`). One that fails, as on a key of another
   * type, counts as changed. At most 1,000 arguments per command, here and in `writes`.
   */
  checks: { read: Command; reply: Reply }[];
  /** An `HSET` keeps the expiry of the fields that it replaces. */
  writes: Command[];
  /** Epoch milliseconds on this machine's clock. Set after the writes; once it has passed, the change is not made. */
  expiresAt?: number;
}
