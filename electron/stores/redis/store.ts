import type { Bytes } from '../../../shared/bytes.ts';
import type { KeyrowError } from '../../../shared/errors.ts';
import type { Address } from '../net/address.ts';
import type { Distance } from '../net/distance.ts';
import type { RawConnection } from './connection.ts';
import type { ReplyFormat } from './reply-reader.ts';
import type { Session } from './session.ts';

/** A keyword such as `'MATCH'`, a number, or bytes. Plain text does not type-check: pass it through `utf8`. */
export type Argument = Bytes | number | Uppercase<string>;
export type Command = readonly [name: Uppercase<string>, ...args: Argument[]];

/** RESP2 shapes. Integers arrive as their digits, so none is rounded. */
export type Reply = Bytes | null | Reply[];

export interface ScanOptions {
  /** A glob. */
  match?: Bytes;
  type?: string;
  /** Keys that the server looks at per call. */
  count?: number;
  /** On a connection of its own, where its calls do not wait behind batches. */
  apart?: boolean;
  signal?: AbortSignal;
}

/** One master. */
export interface RedisNode {
  /** `host:port`, as the server is known to its users. */
  readonly address: string;
  readonly location: Address;
  readonly distance: Distance;
  call<R extends Reply = Reply>(...command: Command): Promise<R>;
  /**
   * A connection of the caller's own, for subscriptions and transactions. It is ready, on the
   * workspace's database, never reconnects, and refuses writes if the store is read-only. The caller closes it.
   */
  session(): Promise<Session>;
  /** The same, for a caller that needs replies as the server sent them. */
  connectRaw<Value>(format: ReplyFormat<Value>): Promise<RawConnection<Value>>;
}

/** Where to send a command again that a node of a cluster turned away unrun. `asking`: `ASKING` must go before it. */
export interface Redirect<Target = RedisNode> {
  node: Target;
  asking: boolean;
}

/**
 * A Redis database: one server, a Sentinel's master or a cluster. It reconnects by itself and never sends a command
 * twice. Failures are `KeyrowError`s, with the server's own error as `cause`.
 */
export interface RedisStore {
  /** Such as `127.0.0.1:6379/0`. No secrets; the same across launches, tunnels and failovers. */
  readonly label: string;
  readonly db: number;
  readonly flavor: 'redis' | 'valkey';
  /** Unknown before Redis 6. */
  readonly version: string | undefined;
  /** `node`: one node of a cluster alone. It shows its own keys, and any other key is an error. */
  readonly mode: 'standalone' | 'sentinel' | 'cluster' | 'node';
  /** The keys of one command must then share a slot. */
  readonly isCluster: boolean;
  readonly readOnly: boolean;
  /** The error that a read-only store would answer this command with, if any. A batch that holds one is refused whole. */
  refusalOf(command: readonly [name: string, ...args: unknown[]]): KeyrowError | undefined;
  call<R extends Reply = Reply>(...command: Command): Promise<R>;
  /** Pipelines commands, each to the node that has its key. A command's own error takes its reply's place; a lost connection rejects. */
  batch<R extends Reply = Reply>(commands: readonly Command[]): Promise<(R | KeyrowError)[]>;
  /** One batch, perhaps empty, per `SCAN` call, over every master. A key may come twice. */
  scan(options?: ScanOptions): AsyncIterable<Bytes[]>;
  masters(): Promise<RedisNode[]>;
  masterOf(key: Bytes): Promise<RedisNode>;
  /** Reads `MOVED` and `ASK` in an error from `from`, for a caller with its own connections. `batch` follows them itself. */
  redirectOf(from: RedisNode, error: string): Redirect | undefined;
  close(): Promise<void>;
}
