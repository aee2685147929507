import { setTimeout as sleep } from 'node:timers/promises';
import type { Bytes } from '../../../shared/bytes.ts';
import { KeyrowError, messageOf, wordingOf } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { Node, Outcome } from './node.ts';
import { checkAll, type Guard } from './read-only.ts';
import { SlotMap } from './slot-map.ts';
import { keyOf, slotOf } from './slots.ts';
import type { Command, Redirect, RedisNode, Reply, ScanOptions } from './store.ts';
import type { RedisTarget } from './target.ts';
import type { Topology } from './topology.ts';

const FRESH_MS = 1000;
const REDIRECT = /^(MOVED|ASK) \d+ (.*)/;

/** The cluster answers, but one of the addresses that it gives for itself does not. */
export class UnreachableNode extends KeyrowError {}

/** A command on its way. `at` is its place in the batch. */
interface Delivery extends Redirect<Node> {
  at: number;
  command: Command;
}

export class Cluster implements Topology {
  readonly #map: SlotMap;
  readonly #guard: Guard;
  readonly #timeoutMs: number;

  constructor(target: RedisTarget, seed: Node, guard: Guard) {
    this.#map = new SlotMap(target, seed, guard);
    this.#guard = guard;
    this.#timeoutMs = target.timeoutMs;
  }

  async reachAll(): Promise<void> {
    const reach = (node: Node) =>
      node.ready().catch((cause) => {
        const message = msg('redis.clusterAnnouncesMaster', { address: node.address, reason: wordingOf(cause) });
        throw new UnreachableNode('connection', message, { cause });
      });
    await Promise.all((await this.masters()).map(reach));
  }

  async masters(): Promise<Node[]> {
    if (Date.now() - this.#map.readAt > FRESH_MS) await this.#map.refresh();
    return this.#map.masters;
  }

  async masterOf(key: Bytes): Promise<Node> {
    await this.masters();
    return this.#ownerOf(key);
  }

  /** Only a command that a node turned away unrun is sent again, so none runs twice. */
  async batch<R extends Reply>(commands: readonly Command[]): Promise<Outcome<R>[]> {
    checkAll(this.#guard, commands);
    if (this.#map.readAt === 0) await this.#map.refresh();
    const outcomes = new Array<Outcome<R>>(commands.length);
    let pending = commands.map((command, at) => ({ at, command, node: this.#nodeFor(command), asking: false }));
    const deadline = Date.now() + this.#timeoutMs;
    for (let round = 0; ; round++) {
      await this.#deliver(pending, outcomes);
      pending = pending.flatMap((delivery) => this.#redirect(delivery, outcomes[delivery.at]) ?? []);
      if (pending.length === 0) return outcomes;
      if (round > 2 && Date.now() > deadline) throw new KeyrowError('connection', msg('redis.clusterStillMovingSlot'));
      if (round > 0) await sleep(Math.min(10 * round, 200));
    }
  }

  /**
   * Every key that exists throughout is yielded, though slots move. A key can move from a node not yet scanned to one
   * already scanned; it only moves forwards, so scanning each receiver again, for the slots that it got, finds it.
   * A slot that is still half moved at the end is seen only if the user may run `CLUSTER NODES`.
   */
  async *scan(options?: ScanOptions): AsyncGenerator<Bytes[]> {
    await this.#map.refresh();
    const { masters, owners } = this.#map;
    for (const master of masters) yield* master.scan(options);

    let scannedOn = new Map(owners.entries());
    while (scannedOn.size > 0) {
      const migrations = await this.#map.migrations();
      await this.#map.refresh();
      const moved = new Map<number, Node>();
      for (const [slot, node] of scannedOn) {
        const receiver = migrations.get(slot) ?? this.#map.owners[slot];
        if (receiver && receiver !== node) moved.set(slot, receiver);
      }
      for (const receiver of new Set(moved.values())) {
        for await (const keys of receiver.scan(options)) {
          yield keys.filter((key) => moved.get(slotOf(key)) === receiver);
        }
      }
      scannedOn = moved;
    }
  }

  redirectOf(from: RedisNode, error: string): Redirect<Node> | undefined {
    const [, kind, address] = REDIRECT.exec(error) ?? [];
    if (kind === 'MOVED') this.#map.readAt = 0;
    return address ? { node: this.#map.nodeNamed(from, address), asking: kind === 'ASK' } : undefined;
  }

  close(): void {
    this.#map.close();
  }

  /** An unknown command is taken to start with its key; a redirect corrects that. */
  #nodeFor(command: Command): Node {
    return this.#ownerOf(keyOf(command, 0));
  }

  #ownerOf(key: Bytes | undefined): Node {
    return (key !== undefined && this.#map.owners[slotOf(key)]) || (this.#map.masters[0] as Node);
  }

  /** Waits for every node, even after one has failed, so that nothing is still in flight when the caller hears of it. */
  async #deliver<R extends Reply>(deliveries: Delivery[], outcomes: Outcome<R>[]): Promise<void> {
    const byNode = new Map<Node, { commands: Command[]; places: (number | undefined)[] }>();
    for (const { at, command, node, asking } of deliveries) {
      const share = byNode.get(node) ?? { commands: [], places: [] };
      byNode.set(node, share);
      if (asking) share.commands.push(['ASKING']);
      share.places[share.commands.push(command) - 1] = at;
    }
    const results = await Promise.allSettled(
      [...byNode].map(async ([node, { commands, places }]) => {
        for (const [index, outcome] of (await node.batch<R>(commands)).entries()) {
          const at = places[index];
          if (at !== undefined) outcomes[at] = outcome;
        }
      }),
    );
    const failed = results.find((result) => result.status === 'rejected');
    if (!failed) return;
    this.#map.readAt = 0;
    throw failed.reason;
  }

  #redirect(delivery: Delivery, outcome: Outcome | undefined): Delivery | undefined {
    if (!(outcome instanceof KeyrowError)) return undefined;
    const error = messageOf(outcome.cause);
    if (error.startsWith('TRYAGAIN ')) return { ...delivery, node: this.#nodeFor(delivery.command), asking: false };
    const redirect = this.redirectOf(delivery.node, error);
    return redirect && { ...delivery, ...redirect };
  }
}
