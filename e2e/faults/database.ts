// All the SQL of the application, the faults and the oracle.
import { createConnection, createPool, type Pool, type PoolConnection } from 'mysql2/promise';
import { LOOPBACK } from '../../electron/features/demo/servers/private-server.ts';
import type { World } from '../../electron/testing/world.ts';

/** The rows of `owners`, which other tables refer to. */
export const OWNERS = 100;
const GATE_ROWS = 300;

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

/** Statements on any connection, or inside one transaction. */
export class Session {
  readonly #link: Pool | PoolConnection;
  /** Each statement that the server ended to break a deadlock. */
  readonly victims: string[];

  constructor(link: Pool | PoolConnection, victims: string[]) {
    this.#link = link;
    this.victims = victims;
  }

  async query(statement: string, values?: unknown[]) {
    try {
      return (await this.#link.query(statement, values))[0];
    } catch (error) {
      if (error.code === 'ER_LOCK_DEADLOCK') this.victims.push(statement);
      throw error;
    }
  }

  rows(table: string) {
    return this.query(`SELECT id, version, note, owner_id FROM ${table}`);
  }

  /** Null deletes the row. */
  write(table: string, id: number, fields: object | null) {
    return fields
      ? this.query(`INSERT INTO ${table} SET id = ?, ? ON DUPLICATE KEY UPDATE ?`, [id, fields, fields])
      : this.query(`DELETE FROM ${table} WHERE id = ?`, [id]);
  }

  lockRows(table: string) {
    return this.query(`SELECT id FROM ${table} FOR UPDATE`);
  }

  /** Changes one row only, so that in a deadlock this is the cheaper transaction to end. */
  holdOwner(id: number) {
    return this.query('UPDATE owners SET turns = turns + 1 WHERE id = ?', [id]);
  }

  /** Changes many rows, so that in a deadlock the other transaction is ended. */
  holdGate() {
    return this.query('UPDATE gate SET turns = turns + 1');
  }
}

/** The SQL server as its owner reaches it. Keyrow has an account of its own. */
export class Database extends Session {
  readonly #world: World;
  readonly #pool: Pool;

  private constructor(world: World, pool: Pool) {
    super(pool, []);
    this.#world = world;
    this.#pool = pool;
  }

  static async open(world: World) {
    const pool = createPool({ uri: world.sqlUrl, multipleStatements: true, connectionLimit: 16 });
    world.onClose(() => pool.end().catch(() => {}));
    const database = new Database(world, pool);
    // Not root, who may write to a read-only server.
    await database.query(`CREATE USER keyrow IDENTIFIED BY 'faults'; GRANT ALL ON ${world.database}.* TO keyrow;
      GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO keyrow;
      CREATE TABLE audit (name VARCHAR(20), id INT, was INT, became INT);
      CREATE TABLE gate (id INT PRIMARY KEY, turns INT DEFAULT 0);
      CREATE TABLE owners (id INT PRIMARY KEY, joined_id INT, turns INT DEFAULT 0, INDEX (joined_id))`);
    await database.query('INSERT INTO gate (id) VALUES ?', [upTo(GATE_ROWS).map((id) => [id])]);
    await database.query('INSERT INTO owners (id, joined_id) VALUES ?', [upTo(OWNERS).map((id) => [id, id])]);
    return database;
  }

  keyrowUrl(port = this.#world.sqlPort) {
    return `mysql://keyrow:faults@${LOOPBACK}:${port}/${this.#world.database}`;
  }

  /** It is rolled back unless `work` resolves to true. */
  async transaction(work: (session: Session) => Promise<unknown>) {
    const connection = await this.#pool.getConnection();
    try {
      await connection.beginTransaction();
      await ((await work(new Session(connection, this.victims))) === true
        ? connection.commit()
        : connection.rollback());
      connection.release();
    } catch (error) {
      connection.destroy();
      throw error;
    }
  }

  /** A transaction under Keyrow's account, to plant damage with. */
  async asKeyrow(work: (session: Session) => Promise<unknown>) {
    const connection = await createConnection(this.keyrowUrl());
    await connection.beginTransaction();
    await work(new Session(connection, []));
    await connection.commit();
    await connection.end();
  }

  /**
   * Triggers note each row that Keyrow deletes or sets back, so that a later write cannot hide it. They also pass through
   * the table `gate`, where a fault can make them wait.
   */
  async createTable(name: string, rows: Record<string, unknown>[], hasOwner: boolean) {
    await this.query(`CREATE TABLE ${name} (id INT PRIMARY KEY, version INT NOT NULL DEFAULT 0, note VARCHAR(40),
      owner_id INT, updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
      INDEX (updated_at) ${hasOwner ? ', FOREIGN KEY (owner_id) REFERENCES owners (id)' : ''})`);
    await this.query(`INSERT INTO ${name} (??) VALUES ?`, [Object.keys(rows[0]), rows.map(Object.values)]);
    await this.query(`CREATE TRIGGER ${name}_updated AFTER UPDATE ON ${name} FOR EACH ROW IF USER() LIKE 'keyrow@%' THEN
      SELECT turns INTO @turns FROM gate WHERE id = 1 LOCK IN SHARE MODE;
      IF NEW.version < OLD.version THEN INSERT INTO audit VALUES ('${name}', OLD.id, OLD.version, NEW.version); END IF;
    END IF`);
    await this.query(`CREATE TRIGGER ${name}_deleted AFTER DELETE ON ${name} FOR EACH ROW IF USER() LIKE 'keyrow@%' THEN
      INSERT INTO audit VALUES ('${name}', OLD.id, OLD.version, NULL);
    END IF`);
  }

  /** What the triggers have noted since the last call. */
  async takeAudit() {
    const entries = await this.query('SELECT * FROM audit');
    await this.query('DELETE FROM audit LIMIT ?', [entries.length]);
    return entries;
  }

  /** Gives a test of whether a write of Keyrow's has since waited at the gate, or given up on some lock. */
  async watchKeyrowsWrites() {
    const rollbacks = async () => Number((await this.query("SHOW GLOBAL STATUS LIKE 'Com_rollback'"))[0].Value);
    const waiting = () =>
      this.query("SELECT id FROM information_schema.processlist WHERE user = 'keyrow' AND info LIKE '%gate%'");
    const before = await rollbacks();
    return async () => (await waiting()).length > 0 || (await rollbacks()) > before;
  }

  /** Ends the connections through which engines hold their locks. */
  async endLeases() {
    const holders = await this.query("SELECT DISTINCT IS_USED_LOCK(CONCAT('keyrow:', engine_id)) id FROM keyrow_state");
    for (const { id } of holders) if (id) await this.query(`KILL ${id}`).catch(() => {});
  }

  setReadOnly(isReadOnly: boolean) {
    return this.query(`SET GLOBAL read_only = ${Number(isReadOnly)}`);
  }
}
