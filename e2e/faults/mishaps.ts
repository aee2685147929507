// Faults that are the doing of the application or of a person, and the loss of data by Redis.
import { rm } from 'node:fs/promises';
import type { Application } from './application.ts';
import { type Book, FIRST_COUNT, SPARE_ID } from './books.ts';
import type { Stage } from './faults.ts';
import { staleWhileHot } from './oracle.ts';
import type { Rig } from './rig.ts';
import { becomes, insist } from './waiting.ts';

export interface EngineStage extends Stage {
  application: Application;
  /** What only the fault itself can see to be wrong. */
  problems: string[];
}

const named = (books: Book[], name: string) => books.find((book) => book.name === name);

/** Four clients write one row without pause until `look` is done. */
export async function whileHot<Result>(rig: Rig, book: Book, look: (id: number) => Promise<Result>) {
  const write = (version = ++book.version) => insist(() => book.writeSql(rig, SPARE_ID, version)).then(() => version);
  let isHot = true;
  await write();
  const clients = Array.from({ length: 4 }, async () => {
    while (isHot) await write();
  });
  const result = await look(SPARE_ID);
  isHot = false;
  await Promise.all(clients);
  book.latest.set(SPARE_ID, await write());
  return result;
}

/** The application holds a parent while a new child of it is saved, and then asks for the other children. */
async function holdParent({ rig, books, chance }: EngineStage) {
  const book = named(books, 'notified');
  const [id, version] = [SPARE_ID + 1000 + book.latest.size, ++book.version];
  let cameAbout = false;
  await insist(() =>
    rig.sql.transaction(async (sql) => {
      await sql.holdOwner(book.fields(version).owner_id);
      const hasMetLock = await rig.sql.watchKeyrowsWrites();
      book.latest.set(id, version);
      await book.writeRedis(rig, id, version);
      cameAbout = await becomes(hasMetLock, 2000);
      await chance.wait(0, 200);
      await sql.lockRows(book.name);
    }),
  );
  return cameAbout;
}

/** Keys are made for rows that have none, and taken away again, beside an engine that deletes. */
async function undoBesideEngine({ rig, books, chance, application, problems }: EngineStage) {
  const book = named(books, chance.pick(['notified', 'stamped']));
  const ids = [SPARE_ID + 100, SPARE_ID + 101];
  for (const id of ids) {
    await insist(() => book.writeSql(rig, id, 1));
    book.latest.set(id, 1);
    book.keyless.add(id);
  }
  const run = (...args: string[]) => rig.startKeyrow([...args, '--apply']).ended;
  const copied = await run('sync', book.name, '--to', 'redis', '--force', ...ids.flatMap((id) => ['--key', `${id}`]));
  application.start();
  await chance.wait(0, 400);
  const undone = await run('undo', copied.lines.at(-1)?.run);
  for (const { status, stdout, stderr } of [copied, undone]) if (status !== 0) problems.push(stdout + stderr);
  for (const id of ids) if (await book.readRedis(rig, id)) problems.push(`not undone: ${book.name}:${id}`);
}

/** Every count starts again within the round: some before the engines know of the loss, and some after. */
const losingEveryKey =
  (lose: (master: Rig['masters'][number]) => Promise<unknown>) =>
  async ({ rig, books, chance, application }: EngineStage) => {
    await Promise.all(rig.masters.map(lose));
    for (const book of books) for (const id of book.latest.keys()) book.keyless.add(id);
    application.start();
    await chance.wait(0, 1000);
    await application.stop();
    for (const book of books.filter(({ counts, drains }) => counts && !drains)) {
      for (const id of book.keyless) await application.count(book, id);
    }
  };

async function expireCounts({ rig, books, chance, application }: EngineStage) {
  for (const book of books.filter(({ counts, drains }) => counts && !drains)) {
    const id = chance.pick([...book.latest.keys()].filter((id) => book.latest.get(id) >= FIRST_COUNT));
    await rig.redis.pexpire(book.key(id), 1 + chance.below(100));
    await becomes(async () => !(await book.readRedis(rig, id)));
    await application.count(book, id);
  }
}

/** After these, counts have started again from zero. */
export const LOSSES = {
  'Redis comes back empty': losingEveryKey(async ({ server, client }) => {
    await server.kill();
    await rm(`${server.folder}/appendonlydir`, { recursive: true });
    await server.restart();
    await insist(() => client.ping());
  }),
  'flush Redis': losingEveryKey(({ client }) => client.flushall()),
  'expire counts': expireCounts,
};

/** These begin with the stores in step and the application stopped: a write that Redis loses unsaved is gone for good. */
export const FROM_REST = { ...LOSSES, 'undo beside an engine': undoBesideEngine };

export const MISHAPS = {
  ...FROM_REST,
  'hold a parent': holdParent,
  async 'hot row'({ rig, books, problems }: EngineStage) {
    const book = named(books, 'logged');
    problems.push(...(await whileHot(rig, book, (id) => staleWhileHot(rig, book, id))));
  },
};
