import type { Bytes } from '../../../shared/bytes.ts';
import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { splitHostPort } from '../../../shared/settings/url.ts';
import { hostOf, showAddress } from '../net/address.ts';
import { Node } from './node.ts';
import type { Guard } from './read-only.ts';
import { SLOT_COUNT } from './slots.ts';
import type { RedisNode } from './store.ts';
import type { RedisTarget } from './target.ts';

type Announced = [host: Bytes | null, port: Bytes, id: Bytes];
type SlotRange = [first: Bytes, last: Bytes, master: Announced, ...replicas: Announced[]];

/** Which node of a cluster has which slot, as last heard. */
export class SlotMap {
  /** Replaced by each refresh, so an earlier one can be kept and compared. */
  owners: readonly (Node | undefined)[] = [];
  masters: Node[] = [];
  /** When it was read; 0 once it is known to be wrong. */
  readAt = 0;
  readonly #target: RedisTarget;
  readonly #guard: Guard;
  readonly #nodes = new Map<string, Node>();
  readonly #byId = new Map<string, Node>();
  #informant: Node;
  #refreshing: Promise<void> | undefined;
  #closed = false;

  constructor(target: RedisTarget, seed: Node, guard: Guard) {
    this.#target = target;
    this.#guard = guard;
    this.#informant = seed;
    this.#nodes.set(seed.address, seed);
  }

  /** The node that `speaker` calls `host:port`. Without a host it means its own. */
  nodeAt(speaker: RedisNode, host: string | null, port: string): Node {
    const location = { host: host && host !== '?' ? host : hostOf(speaker.location), port: Number(port) };
    const node = this.#nodes.get(showAddress(location)) ?? new Node(this.#target, location, this.#guard);
    this.#nodes.set(node.address, node);
    if (this.#closed) node.close();
    return node;
  }

  /** Redis writes IPv6 addresses without brackets. */
  nodeNamed(speaker: RedisNode, address: string): Node {
    const { host, port } = splitHostPort(address.replace(/^(.*):(\d+)$/, '[$1]:$2'));
    return this.nodeAt(speaker, host, port);
  }

  /** Asks the nodes in turn, replicas too, until one answers. */
  refresh(): Promise<void> {
    this.#refreshing ??= this.#read().finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  /** Slots that are half moved, and the node that each is going to. Empty if the user may not ask. */
  async migrations(): Promise<Map<number, Node>> {
    const going = new Map<number, Node>();
    for (const master of this.masters) {
      const [table] = await master.batch<Bytes>([['CLUSTER', 'NODES']]);
      if (table instanceof KeyrowError) break;
      for (const [, slot, id = ''] of table?.matchAll(/\[(\d+)->-(\w+)\]/g) ?? []) {
        const address = new RegExp(`^${id} ([^@ ]+)`, 'm').exec(table ?? '')?.[1];
        const receiver = this.#byId.get(id) ?? (address && this.nodeNamed(master, address));
        if (receiver) going.set(Number(slot), receiver);
      }
    }
    return going;
  }

  close(): void {
    this.#closed = true;
    for (const node of this.#nodes.values()) node.close();
  }

  async #read(): Promise<void> {
    let failure: unknown;
    for (const node of new Set([this.#informant, ...this.masters, ...this.#nodes.values()])) {
      try {
        return this.#adopt(node, await node.call<SlotRange[]>('CLUSTER', 'SLOTS'));
      } catch (error) {
        if (!hasCode(error, 'connection')) throw error;
        failure ??= error;
      }
    }
    throw failure;
  }

  #adopt(informant: Node, ranges: SlotRange[]): void {
    if (ranges.length === 0)
      throw new KeyrowError('connection', msg('redis.clusterHasNoSlots', { address: informant.address }));
    const owners = new Array<Node | undefined>(SLOT_COUNT);
    for (const [first, last, ...members] of ranges) {
      const [master] = members.map(([host, port, id]) => {
        const node = this.nodeAt(informant, host, port);
        this.#byId.set(id, node);
        return node;
      });
      owners.fill(master, Number(first), Number(last) + 1);
    }
    this.owners = owners;
    this.masters = [...new Set(owners)].filter((node) => node !== undefined);
    this.readAt = Date.now();
    this.#informant = informant;
  }
}
