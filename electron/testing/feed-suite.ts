import { describe, expect } from 'vitest';
import { useCluster } from './cluster.ts';
import { createItems, ITEMS, idsUpTo, lines, NOTIFYING, openIn, printsState, startEngine } from './engines.ts';
import { onlyOnMysql, test } from './test.ts';
import type { World, WorldOptions } from './world.ts';

interface Prepared {
  sync: object;
  wrote?(id: number): unknown;
}

export interface FeedCase {
  name: string;
  truth: 'redis' | 'sql';
  world?: WorldOptions;
  /** Called once the table exists. It gives the `sync` block, and whatever an application does after each write. */
  prepare(world: World): Prepared | Promise<Prepared>;
  /** `always`: also those made while the engine was stopped. `live`: only those it hears of. */
  deletes: 'always' | 'live' | 'never';
}

const SEEDED = 300;
/** Writers pick among these, so that they insert too, and collide often. */
const IDS = 400;
const WRITERS = 3;

async function redisLines(world: World) {
  const hashes = await Promise.all(idsUpTo(IDS).map((id) => world.redis.hgetall(`item:${id}`)));
  return hashes.flatMap(({ name, stock }, at) => (name === undefined ? [] : [`${at + 1}|${name}|${stock}`]));
}

/** An application that writes the side that is the truth, from several connections, until it is stopped. */
class Application {
  writes = 0;
  #seed = 7;
  #writers: Promise<void>[] = [];
  #writing = false;
  deletes = false;

  constructor(
    readonly world: World,
    readonly truth: string,
    readonly wrote?: (id: number) => unknown,
  ) {}

  async start() {
    this.#writing = true;
    const connections = await Promise.all(idsUpTo(WRITERS).map(() => this.world.connectSql()));
    this.#writers = connections.map(async (sql) => {
      while (this.#writing) await this.#write(sql);
    });
    this.world.onClose(() => this.stop());
  }

  async more(count: number) {
    const goal = this.writes + count;
    await Promise.race([expect.poll(() => this.writes).toBeGreaterThan(goal), ...this.#writers]);
  }

  async stop() {
    this.#writing = false;
    await Promise.all(this.#writers);
  }

  #random(below: number) {
    this.#seed = (this.#seed * 48271) % 2147483647;
    return this.#seed % below;
  }

  /** One write in four goes to a hot record, whose values come round again: A, B, A. */
  async #write(sql) {
    const id = 1 + this.#random(this.#random(4) === 0 ? 3 : IDS);
    const [name, stock, removes] = [`name ${this.#random(2)}`, this.#random(3), this.deletes && this.#random(8) === 0];
    const { redis } = this.world;
    if (this.truth === 'redis') await (removes ? redis.del(`item:${id}`) : redis.hset(`item:${id}`, { name, stock }));
    else if (removes) await sql.query('DELETE FROM items WHERE id = ?', [id]).catch(unlessDeadlock);
    else {
      const orElse = this.world.dialect === 'postgres' ? 'ON CONFLICT (id) DO UPDATE SET' : 'ON DUPLICATE KEY UPDATE';
      const upsert = `INSERT INTO items (id, name, stock) VALUES (?, ?, ?) ${orElse} name = ?, stock = ?`;
      await sql.query(upsert, [id, name, stock, name, stock]).catch(unlessDeadlock);
    }
    await this.wrote?.(id);
    // Leaves the processor to the engine.
    if (++this.writes % 10 === 0) await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

/** The writers can deadlock each other over a row that one deletes as two insert it. */
function unlessDeadlock(error) {
  if (error.code !== 'ER_LOCK_DEADLOCK') throw error;
}

async function arrange(world: World, { truth, prepare }: FeedCase) {
  await createItems(world, SEEDED, [truth]);
  const { sync, wrote } = await prepare(world);
  const mappings = { items: { ...ITEMS, truth, sync, ...(truth === 'sql' && { coverage: 'full' }) } };
  return { mappings, application: new Application(world, truth, wrote) };
}

/** Reads both stores with plain clients, so that nothing rests on Keyrow's own idea of equal. */
async function expectInStep(world: World, truth: string) {
  const [source, copy] = truth === 'redis' ? [redisLines, lines] : [lines, redisLines];
  const expected = await source(world);
  expect(expected.length).toBeGreaterThan(SEEDED / 2);
  await expect.poll(() => copy(world)).toEqual(expected);
}

/** What every feed must do. Call it once from the feed's test file. */
export function describeFeed(feed: FeedCase) {
  const { name, truth, deletes } = feed;
  const options = { redisArgs: NOTIFYING, ...feed.world };

  async function throughStopAndResume(world: World) {
    const { mappings, application } = await arrange(world, feed);
    const engine = await startEngine(await openIn(world, mappings));
    await expectInStep(world, truth);

    application.deletes = deletes === 'always';
    await application.start();
    await application.more(400);
    await engine.stop();
    await application.more(200);
    engine.start();
    await engine.reaches('live');
    application.deletes = deletes !== 'never';
    await application.more(400);
    await application.stop();

    await expectInStep(world, truth);
    await expect.poll(() => engine.status).toMatchObject({ state: 'live', parked: 0 });
  }

  describe(`the ${name} feed`, () => {
    test('ends in step after concurrent writes, a stop midway and a resume', async ({ makeWorld }) => {
      const world = await makeWorld(options);
      await throughStopAndResume(world);
    });

    // A cluster is the same to either database.
    (options.dialect ? test.skip : onlyOnMysql(test))('does the same on a cluster', async ({ makeWorld }) => {
      const world = await makeWorld(options);
      await useCluster(world, options.redisArgs);
      await throughStopAndResume(world);
    });

    test('loses no write when its process is killed', async ({ makeWorld }) => {
      const world = await makeWorld(options);
      const { mappings, application } = await arrange(world, feed);
      await world.writeConfig(mappings);
      const first = await world.startKeyrow(['run', '--json']);
      await printsState(first, 'live');

      application.deletes = deletes === 'always';
      await application.start();
      await application.more(400);
      await first.stop('SIGKILL');
      await application.more(100);
      await application.stop();

      const second = await world.startKeyrow(['run', '--json']);
      await printsState(second, 'live');
      await expectInStep(world, truth);
      expect((await second.stop()).status).toBe(0);
    });
  });
}
