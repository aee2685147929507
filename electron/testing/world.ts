import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { type Connection, createConnection } from 'mysql2/promise';
import { stringify } from 'yaml';
import { startPostgres } from '../features/demo/servers/postgres.ts';
import { LOOPBACK, type PrivateServer } from '../features/demo/servers/private-server.ts';
import { startRedis } from '../features/demo/servers/redis.ts';
import { scratchFolder } from '../features/demo/servers/scratch.ts';
import { startSql } from '../features/demo/servers/sql.ts';
import type { Host } from '../workspace/host.ts';
import { BUILT_CLI, RunningCommand } from './command.ts';
import { connectPostgres } from './postgres-client.ts';
import { built, sharedSqlPort } from './shared-by-run.ts';

export interface WorldOptions {
  dialect?: 'mysql' | 'postgres';
  redisArgs?: string[];
  /** Gives the world a SQL server of its own, as `sqlServer`: for a test that kills it or changes a global setting. */
  sqlArgs?: string[];
}

/** Real servers for one test: its own Redis, its own database, and a scratch folder. */
export class World {
  readonly folder = scratchFolder();
  readonly configPath = join(this.folder, 'keyrow.yaml');
  readonly database = `shop_${randomBytes(4).toString('hex')}`;
  readonly logged: string[] = [];
  readonly host: Host = { dataFolder: join(this.folder, 'home'), log: (message) => this.logged.push(message) };
  dialect: 'mysql' | 'postgres';
  redisServer: PrivateServer;
  sqlServer: PrivateServer | undefined;
  sqlPort: number;
  /** Plain clients, to arrange and check the stores without going through Keyrow. */
  redis: Redis;
  sql: Connection;
  readonly #cleanUps = [() => rm(this.folder, { recursive: true, force: true })];

  static async create({ dialect = 'mysql', redisArgs, sqlArgs }: WorldOptions = {}): Promise<World> {
    const world = new World();
    world.dialect = dialect;
    await world.#openSql(sqlArgs);
    world.redisServer = await world.startRedis(redisArgs);
    world.redis = new Redis(world.redisUrl, { protocol: 2, maxRetriesPerRequest: null }).on('error', () => {});
    world.onClose(() => world.redis.disconnect());
    return world;
  }

  get redisUrl() {
    return `redis://${LOOPBACK}:${this.redisServer.port}/0`;
  }

  get sqlUrl() {
    const login = this.dialect === 'postgres' ? 'postgres://postgres' : 'mysql://root';
    return `${login}@${LOOPBACK}:${this.sqlPort}/${this.database}`;
  }

  /** Runs one or more statements and gives the rows. Dates, decimals and big integers come as text. */
  async query(statement: string, values?: unknown[]) {
    return (await this.sql.query(statement, values))[0];
  }

  /** Another connection as the administrator, closed with the world. */
  async connectSql(database = this.database) {
    if (this.dialect === 'postgres') {
      const client = await connectPostgres(this.sqlPort, database);
      this.onClose(client.destroy);
      return client;
    }
    const connection = await createConnection({
      host: LOOPBACK,
      port: this.sqlPort,
      user: 'root',
      database,
      multipleStatements: true,
      dateStrings: true,
      supportBigNumbers: true,
    });
    connection.on('error', () => {});
    this.onClose(() => connection.destroy());
    return connection;
  }

  /** Another Redis, stopped with the world. */
  async startRedis(args?: string[]) {
    const server = await startRedis(args);
    this.onClose(() => server.stop());
    return server;
  }

  /** Writes `keyrow.yaml` for these servers. `settings` replace the top-level ones; `sql: undefined` leaves SQL out. */
  async writeConfig(mappings = {}, settings = {}) {
    const workspace = { version: 1, redis: this.redisUrl, sql: this.sqlUrl, mappings, ...settings };
    await writeFile(this.configPath, stringify(workspace));
    return this.configPath;
  }

  /** Starts the built command line in the scratch folder. It is stopped with the world. */
  async startKeyrow(args: string[], env = {}) {
    await built('backend');
    const command = new RunningCommand(process.execPath, [BUILT_CLI, ...args], {
      cwd: this.folder,
      env: { ...process.env, KEYROW_HOME: this.host.dataFolder, ...env },
    });
    this.onClose(() => command.stop());
    return command;
  }

  /** Runs the built command line to its end. */
  async keyrow(args: string[], env = {}) {
    return (await this.startKeyrow(args, env)).ended;
  }

  /** Clean-ups run latest first. */
  onClose(cleanUp: () => unknown) {
    this.#cleanUps.unshift(cleanUp);
  }

  async close() {
    const failures = [];
    for (const cleanUp of this.#cleanUps.splice(0)) await Promise.try(cleanUp).catch((error) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }

  async #openSql(ownArgs?: string[]) {
    const isPostgres = this.dialect === 'postgres';
    this.sqlServer = ownArgs && (await (isPostgres ? startPostgres : startSql)(ownArgs));
    this.onClose(() => this.sqlServer?.stop());
    this.sqlPort = this.sqlServer?.port ?? (await sharedSqlPort(isPostgres ? 'postgres' : 'sql'));
    const administrator = await this.connectSql(this.dialect);
    await administrator.query(`CREATE DATABASE ${this.database}`);
    await administrator.end();
    this.sql = await this.connectSql();
  }
}
