import type { Rig } from './rig.ts';

/** One mapping, its table, and what the application has done to it. Every write carries a version that only grows. */
export class Book {
  readonly name: string;
  readonly settings: Record<string, unknown>;
  readonly truth: 'redis' | 'sql';
  readonly counts: boolean;
  /** Whether a delete in the truth must, may or must never reach the copy. With `unused` the application makes none. */
  readonly deletes: 'must' | 'may' | 'never' | 'unused';
  /** By id: the acknowledged version or count, or null once deleted. */
  readonly latest = new Map<number, number | null>();
  /** By id: the version that was current when a delete was last asked for. */
  readonly deletedAt = new Map<number, number>();
  /** Ids whose keys may expire or be evicted. */
  readonly perishable = new Set<number>();
  version = 1;

  constructor(name: string, deletes: Book['deletes'], settings) {
    this.name = name;
    this.deletes = deletes;
    this.truth = settings.truth;
    this.counts = Boolean(settings.counters);
    this.settings = { table: name, key: `${name}:{id}`, ignore: ['updated_at'], ...settings };
    if (this.counts) this.settings.fields = { version: 'version' };
  }

  key(id: number) {
    return `${this.name}:${id}`;
  }

  /** The note repeats the version, so that a record that is half of one write and half of another shows. */
  fields(version: number) {
    return this.counts ? { version } : { version, note: `note ${version}` };
  }

  /** The application alone says `HMSET`, which lets the oracle tell its writes from Keyrow's. */
  writeRedis({ redis }: Rig, id: number, version: number | null) {
    if (version === null) return redis.del(this.key(id));
    const fields = this.fields(version);
    return this.settings.layout === 'json'
      ? redis.set(this.key(id), JSON.stringify(fields))
      : redis.hmset(this.key(id), fields);
  }

  writeSql(rig: Rig, id: number, version: number | null) {
    if (version === null) return rig.query(`DELETE FROM ${this.name} WHERE id = ?`, [id]);
    const fields = this.fields(version);
    return rig.query(`INSERT INTO ${this.name} SET id = ?, ? ON DUPLICATE KEY UPDATE ?`, [id, fields, fields]);
  }

  /** Makes the table, with ids up to `records` at version 1 in both stores. */
  async create(rig: Rig, records: number) {
    const { name } = this;
    await rig.query(`CREATE TABLE ${name} (id INT PRIMARY KEY, version INT NOT NULL DEFAULT 0, note VARCHAR(40),
      updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6), INDEX (updated_at))`);
    for (let id = 1; id <= records; id++) this.latest.set(id, 1);
    const ids = [...this.latest.keys()];
    const rows = ids.map((id) => [id, 1, this.fields(1).note]);
    await rig.query(`INSERT INTO ${name} (id, version, note) VALUES ?`, [rows]);
    if (this.settings.counters !== 'drain') await Promise.all(ids.map((id) => this.writeRedis(rig, id, 1)));
  }
}

const saving = (sync: object, more = {}) => ({ truth: 'redis', sync, ...more });
const mirroring = (sync: object, more = {}) => ({ truth: 'sql', coverage: 'full', sync, ...more });
const POLLING = { every: '150ms', overlap: '1s' };
const SCHEDULE = { feed: 'schedule', every: '500ms' };

/** Every feed that needs no broker, and both kinds of counter. */
export const engineBooks = () => [
  new Book('notified', 'may', saving({ feed: 'keyspace', deletes: true })),
  new Book('stamped', 'must', saving({ feed: 'timestamps', zset: 'stamps', deletes: true, ...POLLING })),
  new Book('scheduled', 'never', saving(SCHEDULE, { layout: 'json' })),
  new Book('drained', 'unused', saving({ ...SCHEDULE, every: '150ms' }, { counters: 'drain' })),
  new Book('totalled', 'unused', saving({ feed: 'keyspace' }, { counters: 'total' })),
  new Book('logged', 'must', mirroring({ feed: 'binlog' })),
  new Book('cached', 'must', mirroring({ feed: 'binlog' }, { coverage: 'partial' })),
  new Book('polled', 'unused', mirroring({ feed: 'poll', column: 'updated_at', ...POLLING })),
  new Book('refreshed', 'must', mirroring(SCHEDULE, { layout: 'json' })),
];

export const kafkaBook = (address: string, topic: string) =>
  new Book('streamed', 'must', mirroring({ feed: 'kafka', brokers: [address], topic, group: topic }));
