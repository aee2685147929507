// The same SQL as in database.ts, for PostgreSQL.
import pg from 'pg';
import { LOOPBACK } from '../../electron/features/demo/servers/private-server.ts';
import type { World } from '../../electron/testing/world.ts';
import { OWNERS, Session } from './database.ts';

const DEADLOCK = '40P01';
const ignore = () => {};

class PostgresSession extends Session {
  constructor(link: pg.Pool | pg.ClientBase, victims: string[]) {
    const query = (statement, values) =>
      link.query(statement, values).then(
        ({ rows }) => [rows],
        (error) => Promise.reject(error.code === DEADLOCK ? Object.assign(error, { code: 'ER_LOCK_DEADLOCK' }) : error),
      );
    super({ query }, victims);
  }

  write(table: string, id: number, fields: object | null) {
    if (!fields) return this.query(`DELETE FROM ${table} WHERE id = $1`, [id]);
    const columns = Object.keys(fields);
    return this.query(
      `INSERT INTO ${table} (id, ${columns}) VALUES ($1, ${columns.map((_, at) => `$${at + 2}`)})
        ON CONFLICT (id) DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`)}`,
      [id, ...Object.values(fields)],
    );
  }

  holdOwner(id: number) {
    return this.query('SELECT FROM owners WHERE id = $1 FOR UPDATE', [id]);
  }
}

export class PostgresDatabase extends PostgresSession {
  readonly #world: World;
  readonly #pool: pg.Pool;

  private constructor(world: World, pool: pg.Pool) {
    super(pool, []);
    this.#world = world;
    this.#pool = pool;
  }

  static async open(world: World) {
    const pool = new pg.Pool({ connectionString: world.sqlUrl, max: 16 });
    pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
    world.onClose(() => void pool.end().catch(ignore));
    const database = new PostgresDatabase(world, pool);
    // Whoever looks for a deadlock first is ended, and that must be the application.
    await database.query(`CREATE ROLE keyrow LOGIN REPLICATION; ALTER ROLE keyrow SET deadlock_timeout = '10min';
      ALTER DATABASE ${world.database} OWNER TO keyrow; GRANT ALL ON SCHEMA public TO keyrow;
      SET LOCAL ROLE keyrow;
      CREATE TABLE audit (name text, id int, was int, became int);
      CREATE SEQUENCE arrivals;
      CREATE TABLE gate (id int PRIMARY KEY, turns int DEFAULT 0);
      INSERT INTO gate VALUES (1);
      CREATE TABLE owners (id int PRIMARY KEY, joined_id int, turns int DEFAULT 0);
      CREATE INDEX ON owners (joined_id);
      ALTER TABLE owners REPLICA IDENTITY FULL;
      INSERT INTO owners SELECT id, id FROM generate_series(1, ${OWNERS}) id;
      CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF TG_OP = 'DELETE' THEN
          IF session_user = 'keyrow' THEN INSERT INTO audit VALUES (TG_TABLE_NAME, OLD.id, OLD.version, NULL); END IF;
          RETURN OLD;
        END IF;
        IF session_user = 'keyrow' THEN
          PERFORM nextval('arrivals');
          PERFORM FROM gate FOR SHARE;
          IF NEW.version < OLD.version THEN INSERT INTO audit VALUES (TG_TABLE_NAME, OLD.id, OLD.version, NEW.version); END IF;
        END IF;
        NEW.updated_at = clock_timestamp();
        RETURN NEW;
      END $$`);
    return database;
  }

  keyrowUrl(port = this.#world.sqlPort) {
    return `postgres://keyrow@${LOOPBACK}:${port}/${this.#world.database}`;
  }

  async transaction(work: (session: Session) => Promise<unknown>) {
    const client = await this.#pool.connect();
    try {
      await client.query('BEGIN');
      await client.query((await work(new PostgresSession(client, this.victims))) === true ? 'COMMIT' : 'ROLLBACK');
      client.release();
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  async asKeyrow(work: (session: Session) => Promise<unknown>) {
    const client = new pg.Client(this.keyrowUrl());
    await client.connect();
    await client.query('BEGIN');
    await work(new PostgresSession(client, []));
    await client.query('COMMIT');
    await client.end();
  }

  async createTable(name: string, rows: Record<string, unknown>[], hasOwner: boolean) {
    await this.query(`CREATE TABLE ${name} (id int PRIMARY KEY, version int NOT NULL DEFAULT 0, note varchar(40),
        owner_id int ${hasOwner ? 'REFERENCES owners' : ''}, updated_at timestamptz NOT NULL DEFAULT clock_timestamp());
      CREATE INDEX ON ${name} (updated_at);
      ALTER TABLE ${name} OWNER TO keyrow;
      CREATE TRIGGER note BEFORE UPDATE OR DELETE ON ${name} FOR EACH ROW EXECUTE FUNCTION note()`);
    for (const { id, ...fields } of rows) await this.write(name, id, fields);
  }

  takeAudit() {
    return this.query('DELETE FROM audit RETURNING *');
  }

  /** It counts arrivals at the gate, so it is a true test only while that is held. */
  async watchKeyrowsWrites() {
    const arrivals = async () => (await this.query('SELECT last_value FROM arrivals'))[0].last_value;
    const before = await arrivals();
    return async () => (await arrivals()) !== before;
  }

  endLeases() {
    return this.query("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND granted");
  }
}
