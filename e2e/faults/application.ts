import { type Book, FIRST_COUNT, UNCOMMITTED } from './books.ts';
import { Chance } from './chance.ts';
import type { Rig } from './rig.ts';
import { insist } from './waiting.ts';

/** Runs the command in `ARGV`, unless this very increment was made by an attempt whose reply was lost. */
const COUNT_ONCE = `if redis.call('GET', KEYS[2]) ~= ARGV[1] then
  redis.call(ARGV[2], KEYS[1], unpack(ARGV, 3))
  redis.call('SET', KEYS[2], ARGV[1])
end`;

/** Seeded records. The application also makes a quarter as many again. */
export const RECORDS = 80;
const HOT_RECORDS = 3;

/**
 * One writer for each mapping. Each write can safely be repeated, and is, until it is acknowledged: so once the
 * application has stopped, its books say exactly what the stores must hold.
 */
export class Application {
  writes = 0;
  readonly #rig: Rig;
  readonly #chances: Map<Book, Chance>;
  #writers: Promise<void>[] = [];
  #isWriting = false;

  constructor(rig: Rig, books: Book[], seed: string) {
    this.#rig = rig;
    this.#chances = new Map(books.map((book) => [book, new Chance(seed, book.name)]));
    rig.world.onClose(() => this.stop());
  }

  start() {
    if (this.#isWriting) return;
    this.#isWriting = true;
    this.#writers = [...this.#chances].map(async ([book, chance]) => {
      while (this.#isWriting) {
        const id = 1 + chance.below(chance.oneIn(3) ? HOT_RECORDS : RECORDS * 1.25);
        await (book.counts ? this.count(book, id) : this.#write(book, id, chance));
        this.writes++;
        await chance.wait(0, 120);
      }
    });
  }

  async stop() {
    this.#isWriting = false;
    await Promise.all(this.#writers);
  }

  async count(book: Book, id: number) {
    const [key, token, amount] = [book.key(id), ++book.version, book.latest.has(id) ? 1 : FIRST_COUNT];
    book.latest.set(id, (book.latest.get(id) ?? 0) + amount);
    book.keyless.delete(id);
    const command = book.settings.layout === 'string' ? ['INCRBY'] : ['HINCRBY', 'version'];
    await insist(() => this.#rig.redis.eval(COUNT_ONCE, 2, key, `token:{${key}}`, token, ...command, amount));
  }

  /** Now and then a transaction fails first, or takes its time to commit. */
  async #commit(book: Book, id: number, version: number | null, chance: Chance) {
    const slowly = (written: number | null) =>
      insist(() =>
        this.#rig.sql.transaction(async (sql) => {
          await book.writeSql({ sql }, id, written);
          await chance.wait(0, 300);
          return written === version;
        }),
      );
    if (book.settings.sync && chance.oneIn(10)) await slowly(chance.oneIn(3) && version ? null : UNCOMMITTED);
    if (book.settings.sync && chance.oneIn(10)) await slowly(version);
    else await insist(() => book.writeSql(this.#rig, id, version));
  }

  /** Now and then a hash is saved as many libraries do it: removed, and written anew. */
  async #save(book: Book, id: number, version: number | null, chance: Chance) {
    const rig = this.#rig;
    const isReplaced = book.settings.sync && !book.settings.layout && version !== null && chance.oneIn(8);
    const replace = () => rig.redis.multi().del(book.key(id)).hmset(book.key(id), book.fields(version)).exec();
    await insist(() => (isReplaced && !rig.cluster ? replace() : book.writeRedis(rig, id, version)));
  }

  async #write(book: Book, id: number, chance: Chance) {
    const rig = this.#rig;
    const version = book.deletes !== 'unused' && chance.oneIn(8) ? null : ++book.version;
    if (version === null) book.deletedAt.set(id, book.version);
    book.latest.set(id, version);
    book.keyless.delete(id);
    await (book.truth === 'redis' ? this.#save(book, id, version, chance) : this.#commit(book, id, version, chance));

    // A mapping without an engine has only the application to write its copy. Elsewhere it writes through now and then.
    const { sync } = book.settings;
    if (book.truth === 'sql' && (!sync || chance.oneIn(3))) await insist(() => book.writeRedis(rig, id, version));
    if (book.truth === 'redis' && !sync) await insist(() => book.writeSql(rig, id, version));
    if (sync?.zset) await insist(() => rig.redis.zadd(sync.zset, Date.now(), id));
    if (sync?.topic) {
      const message = { database: rig.world.database, table: book.name, type: 'update', data: { id }, old: {} };
      await insist(() => rig.kafka.send(sync.topic, [message], () => id % 2));
    }
  }
}
