import type { Bytes } from '../../../shared/bytes.ts';
import type { Node, Outcome } from './node.ts';
import type { Command, Redirect, RedisNode, Reply, ScanOptions } from './store.ts';

/** Which servers make up a database, and which of them gets a command. */
export interface Topology {
  masters(): Promise<Node[]>;
  masterOf(key: Bytes): Promise<Node>;
  batch<R extends Reply>(commands: readonly Command[]): Promise<Outcome<R>[]>;
  scan(options?: ScanOptions): AsyncIterable<Bytes[]>;
  redirectOf(from: RedisNode, error: string): Redirect | undefined;
  close(): void;
}

/** All keys are on whichever server `master` names at the time. */
export function oneMaster(master: () => Promise<Node>, close: () => void): Topology {
  return {
    masters: async () => [await master()],
    masterOf: master,
    batch: async (commands) => (await master()).batch(commands),
    async *scan(options) {
      yield* (await master()).scan(options);
    },
    redirectOf: () => undefined,
    close,
  };
}
