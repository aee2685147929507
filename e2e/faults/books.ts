import { OWNERS, type Session } from './database.ts';
import type { Rig } from './rig.ts';

/** Only a transaction that is rolled back writes this version. */
export const UNCOMMITTED = 987_654_321;
/** Where every count begins, so that one which starts again from zero is below its row. */
export const FIRST_COUNT = 5000;
/** Ids from here on belong to faults. The application's writers leave them alone. */
export const SPARE_ID = 1001;

interface Traits {
  counts?: boolean;
  /** Its rows have a foreign key to `owners`. */
  hasOwner?: boolean;
  /** The cached document is a row of `owners`, and holds this book's row as a related one. */
  related?: object;
}

/** One mapping, its table, and what the application has done to it. Every write carries a version that only grows. */
export class Book {
  readonly name: string;
  readonly settings: Record<string, unknown>;
  readonly truth: 'redis' | 'sql';
  readonly counts: boolean;
  readonly drains: boolean;
  readonly hasOwner: boolean;
  /** Whether a delete in the truth must, may or must never reach the copy. With `unused` the application makes none. */
  readonly deletes: 'must' | 'may' | 'never' | 'unused';
  /** By id: the acknowledged version or count, or null once deleted. */
  readonly latest = new Map<number, number | null>();
  /** By id: the version that was current when a delete was last asked for. */
  readonly deletedAt = new Map<number, number>();
  /** Ids whose keys may expire or be evicted. */
  readonly perishable = new Set<number>();
  /** Ids that have a row and no key, through no delete of the application's. */
  readonly keyless = new Set<number>();
  version = 1;

  constructor(name: string, deletes: Book['deletes'], settings, { counts, hasOwner, related }: Traits = {}) {
    this.name = name;
    this.deletes = deletes;
    this.truth = settings.truth;
    this.counts = Boolean(counts || settings.counters);
    this.drains = settings.counters === 'drain';
    this.hasOwner = Boolean(hasOwner);
    const columns = Object.fromEntries(Object.keys(this.fields(1, settings)).map((column) => [column, column]));
    this.settings = { table: name, key: `${name}:{id}`, ...settings };
    if (related) {
      const part = { table: name, fields: columns, ...related };
      Object.assign(this.settings, { table: 'owners', ignore: ['joined_id', 'turns'], related: { part } });
    } else if (!settings.value) this.settings.fields = columns;
    if (settings.layout === 'zset-member') Object.assign(this.settings, { key: name, member: '{id}' });
  }

  key(id: number) {
    return this.settings.member ? this.name : `${this.name}:${id}`;
  }

  /** The other fields follow from the version, so that a record that is half of one write and half of another shows. */
  fields(version: number, { value } = this.settings) {
    if (this.counts || value) return { version };
    return { version, note: `note ${version}`, ...(this.hasOwner && { owner_id: 1 + (version % OWNERS) }) };
  }

  /** The application alone says `HMSET` and `ZADD CH`, which lets the oracle tell its writes from Keyrow's. */
  writeRedis({ redis }: Rig, id: number, version: number | null) {
    const [key, { layout, related }] = [this.key(id), this.settings];
    if (layout === 'zset-member') return version === null ? redis.zrem(key, id) : redis.zadd(key, 'CH', version, id);
    if (version === null) return redis.del(key);
    if (layout === 'string') return redis.set(key, version);
    const fields = this.fields(version);
    if (related) return redis.set(key, JSON.stringify({ id, part: related.part.many ? [fields] : fields }));
    return layout === 'json' ? redis.set(key, JSON.stringify(fields)) : redis.hmset(key, fields);
  }

  /** The record's fields, or null. */
  async readRedis({ redis }: Rig, id: number) {
    const [key, { layout = 'hash', related, value }] = [this.key(id), this.settings];
    if (layout === 'hash') return redis.hgetall(key).then((hash) => (Object.keys(hash).length > 0 ? hash : null));
    const text = await (layout === 'zset-member' ? redis.zscore(key, id) : redis.get(key));
    if (text === null) return null;
    if (value) return { version: text };
    return related ? [JSON.parse(text).part].flat()[0] : JSON.parse(text);
  }

  writeSql({ sql }: { sql: Session }, id: number, version: number | null) {
    return sql.write(this.name, id, version === null ? null : this.fields(version));
  }

  /** Makes the table, with ids up to `records` in both stores. */
  async create(rig: Rig, records: number) {
    const first = this.counts ? FIRST_COUNT : 1;
    for (let id = 1; id <= records; id++) this.latest.set(id, first);
    const ids = [...this.latest.keys()];
    const rows = ids.map((id) => ({ id, ...this.fields(first) }));
    await rig.sql.createTable(this.name, rows, this.hasOwner);
    if (!this.drains) await Promise.all(ids.map((id) => this.writeRedis(rig, id, first)));
  }
}

const saving = (sync: object, more = {}) => ({ truth: 'redis', sync, ...more });
const mirroring = (sync: object, more = {}) => ({ truth: 'sql', coverage: 'full', sync, ...more });
const SCHEDULE = { feed: 'schedule', every: '500ms' };
const STAMPS = { feed: 'timestamps', zset: 'stamps', deletes: true, every: '150ms', overlap: '1s' };
const LOG = { feed: 'binlog' };
const SCORES = { layout: 'zset-member', value: 'version' };
const DOCUMENTS = { coverage: 'partial', layout: 'json' };

/** Every feed that needs no broker, and both kinds of counter. */
export const feedBooks = () => [
  new Book('notified', 'may', saving({ feed: 'keyspace', deletes: true }), { hasOwner: true }),
  new Book('stamped', 'must', saving(STAMPS)),
  new Book('scheduled', 'never', saving(SCHEDULE, { layout: 'json' })),
  new Book('drained', 'unused', saving({ ...SCHEDULE, every: '150ms' }, { counters: 'drain' })),
  new Book('totalled', 'unused', saving({ feed: 'keyspace' }, { counters: 'total' })),
  new Book('logged', 'must', mirroring(LOG)),
  new Book('cached', 'must', mirroring(LOG, { coverage: 'partial' })),
  new Book('polled', 'unused', mirroring({ feed: 'poll', column: 'updated_at', every: '150ms' })),
  new Book('refreshed', 'must', mirroring(SCHEDULE, { layout: 'json' })),
];

/** Sorted sets, a string that counts without `counters`, and records with related rows. */
export const shapeBooks = () => [
  new Book('scored', 'never', saving(SCHEDULE, SCORES)),
  new Book('viewed', 'unused', saving({ feed: 'keyspace' }, { layout: 'string', value: 'version' }), { counts: true }),
  new Book('ranked', 'must', mirroring(LOG, SCORES)),
  new Book('lined', 'must', mirroring(LOG, DOCUMENTS), { related: { join: { id: 'id' }, many: true } }),
  new Book('joined', 'must', mirroring(LOG, DOCUMENTS), { related: { join: { joined_id: 'id' } } }),
];

export const kafkaBook = (address: string, topic: string) =>
  new Book('streamed', 'must', mirroring({ feed: 'kafka', brokers: [address], topic, group: topic }));
