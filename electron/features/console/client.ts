import { itemAt } from '../../../shared/batches.ts';
import { utf8 } from '../../../shared/bytes.ts';
import { nameOf, type Words } from '../../../shared/console/words.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { RawConnection } from '../../stores/redis/connection.ts';
import { keyOf } from '../../stores/redis/slots.ts';
import type { RedisNode, RedisStore } from '../../stores/redis/store.ts';
import { TYPED, type TypedReply } from './replies.ts';

/** What the server remembers of a connection, followed from the commands that it accepted. */
class ClientState {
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

export interface Answer {
  words: Words;
  reply: TypedReply;
  node: RedisNode;
}

interface Route {
  /** On a cluster, the master for commands that name no key. */
  node?: string;
  /** Commands that will follow: a `MULTI` goes where their first key is. */
  ahead?: readonly Words[];
}

const MOST_REDIRECTS = 3;
/** What is typed here is the user's traffic, so the profiler must not take it for Keyrow's. */
const SET_NAME = ['CLIENT', 'SETNAME', 'keyrow-console'].map(utf8);
const binds = (words: Words): boolean => /^(MULTI|WATCH)$/.test(nameOf(words));

/** What `redis-cli -c` is to its user: connections of its own, one a master, that keep their state between commands. */
export class ConsoleClient {
  state: ClientState;
  roundTrips = 0;
  /** Time spent waiting for replies, without that of connecting. */
  waitedMs = 0;
  /** Where the latest command went. */
  lastNode: RedisNode | undefined;
  readonly #redis: RedisStore;
  readonly #connections = new Map<string, RawConnection<TypedReply>>();
  /** The latest round trip. */
  #trip = { commands: [] as readonly Words[], replies: [] as TypedReply[], isHungUp: false };

  constructor(redis: RedisStore) {
    this.#redis = redis;
    this.state = new ClientState(redis.db);
  }

  /** The commands that were sent and have no reply. */
  get unanswered(): readonly Words[] {
    return this.#trip.commands.slice(this.#trip.replies.length);
  }

  /**
   * Sends the commands together: one round trip to each master concerned. Once `signal` aborts it sends no more, and gives
   * the answers that it has.
   */
  async send(commands: readonly Words[], route: Route, signal?: AbortSignal): Promise<Answer[]> {
    const together = this.state.isBound || commands.some(binds) || !this.#redis.isCluster;
    const nodes = together ? [await this.#nodeForAll(commands, route)] : await this.#nodeForEach(commands, route);
    const inPlace: (Answer | undefined)[] = [];
    for (const node of new Set(nodes)) {
      const places = [...commands.keys()].filter((index) => together || nodes[index] === node);
      const sent = places.map((index) => itemAt(commands, index));
      for (const [at, reply] of (await this.#exchange(node, sent, signal)).entries()) {
        const answer = { words: itemAt(sent, at), reply, node };
        inPlace[itemAt(places, at)] = together ? answer : await this.#redirected(answer, signal);
      }
    }
    const answers = inPlace.filter((answer) => answer !== undefined);
    for (const { words, reply } of answers) this.state.follow(words, reply);
    return answers;
  }

  /** Closes the sending half of each connection. The last replies of the round trip may then be missing. */
  hangUp(): void {
    this.#trip.isHungUp = true;
    for (const connection of this.#connections.values()) connection.end();
  }

  /** Drops the connections, and all that the server knew of them but the database. */
  close(): void {
    for (const connection of this.#connections.values()) connection.close();
    this.#connections.clear();
    this.#trip = { commands: [], replies: [], isHungUp: false };
    this.state = new ClientState(this.state.db);
  }

  async #nodeForAll(commands: readonly Words[], route: Route): Promise<RedisNode> {
    if (this.state.isBound && this.lastNode) return this.lastNode;
    const keyed = [...commands, ...(route.ahead ?? [])].find((words) => keyOf(words) !== undefined);
    return itemAt(await this.#nodeForEach([keyed ?? []], route), 0);
  }

  async #nodeForEach(commands: readonly Words[], route: Route): Promise<RedisNode[]> {
    const masters = await this.#redis.masters();
    const chosen = route.node ? masters.find(({ address }) => address === route.node) : masters[0];
    if (!chosen) throw new KeyrowError('invalid', msg('tools.noLongerMaster', { node: route.node }));
    const keys = commands.map((words) => (this.#redis.isCluster ? keyOf(words) : undefined));
    return Promise.all(keys.map((key) => (key === undefined ? chosen : this.#redis.masterOf(key))));
  }

  async #redirected(first: Answer, signal?: AbortSignal): Promise<Answer | undefined> {
    let answer = first;
    for (let hops = 0; hops < MOST_REDIRECTS && answer.reply.type === 'error'; hops++) {
      const redirect = this.#redis.redirectOf(answer.node, answer.reply.text);
      if (!redirect) break;
      const { node, asking } = redirect;
      const commands = asking ? [[utf8('ASKING')], answer.words] : [answer.words];
      const reply = (await this.#exchange(node, commands, signal))[commands.length - 1];
      if (!reply) return undefined;
      answer = { words: answer.words, reply, node };
    }
    return answer;
  }

  async #exchange(node: RedisNode, commands: readonly Words[], signal?: AbortSignal): Promise<TypedReply[]> {
    const connection = signal?.aborted ? undefined : await this.#connectionTo(node);
    if (!connection || signal?.aborted) return [];
    this.lastNode = node;
    this.roundTrips++;
    const startedAt = performance.now();
    const trip = { commands, replies: [], isHungUp: false };
    this.#trip = trip;
    await connection.send(commands, trip.replies).catch((error) => {
      if (trip.isHungUp) return;
      if (this.#connections.get(node.address) === connection) this.close();
      throw error;
    });
    this.waitedMs += performance.now() - startedAt;
    return trip.replies;
  }

  async #connectionTo(node: RedisNode): Promise<RawConnection<TypedReply>> {
    const known = this.#connections.get(node.address);
    if (known?.isOpen) return known;
    const { dependsOn, db } = this.state;
    if (known && dependsOn) {
      this.close();
      throw new KeyrowError('connection', msg('tools.connectionLost', { dependsOn }));
    }
    const connection = await node.connectRaw(TYPED);
    const select = db === this.#redis.db ? [] : [[utf8('SELECT'), utf8(`${db}`)]];
    const [, selected] = await connection.send([SET_NAME, ...select]);
    if (selected?.type === 'error') {
      connection.close();
      this.state = new ClientState(this.#redis.db);
      const now = msg('tools.backOnDatabase', { db: this.#redis.db });
      throw new KeyrowError('server', msg('tools.reselectFailed', { db, text: selected.text, now }));
    }
    this.#connections.set(node.address, connection);
    return connection;
  }
}
