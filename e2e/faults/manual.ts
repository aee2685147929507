import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Application, RECORDS } from './application.ts';
import { Book } from './books.ts';
import { FAULTS } from './faults.ts';
import { deadlockVictims, readStores } from './oracle.ts';
import type { Trial } from './scenarios.ts';
import { crashesOf } from './service.ts';
import { becomes, insist } from './waiting.ts';

export const FULL_DISK = 'full disk under History';
const ALL_RECORDS = RECORDS * 2;
/** Makes a run several batches long, so that a fault can land inside it. */
const RATE_LIMIT = 500;

/**
 * Each round plants drift, and reconciles and undoes it with a fault in each, while the application writes both stores.
 * Whatever the application wrote must stand, and once undo has finished everything else must be as it was.
 */
export async function tryManualRuns(trial: Trial) {
  const { rig, chance } = trial;
  const books = ['sql', 'redis'].map((truth) => new Book(`from_${truth}`, 'unused', { truth, coverage: 'full' }));
  for (const book of books) await book.create(rig, ALL_RECORDS);
  await rig.writeConfig(books, { rateLimit: RATE_LIMIT });
  const applications = new Map(books.map((book) => [book, new Application(rig, [book], trial.seed)]));

  const runs = async () =>
    (await readdir(join(rig.world.host.dataFolder, 'history')).catch(() => []))
      .filter((name) => name.endsWith('.json'))
      .map((name) => name.replace('.json', ''));
  const snapshot = async (book: Book) =>
    new Map((await insist(() => readStores(rig, book))).map(({ id, ...record }) => [id, record]));

  /** Stale copies, missing ones, and some that the truth lacks. */
  async function plantDrift(book: Book) {
    const write = book.truth === 'sql' ? book.writeRedis : book.writeSql;
    const writeCopy = (id, version) => insist(() => write.call(book, rig, id, version));
    for (let id = 1; id <= ALL_RECORDS; id++) if (chance.oneIn(2)) await writeCopy(id, chance.pick([0, 0, null]));
    for (const id of [1001, 1002]) {
      book.latest.set(id, null);
      await writeCopy(id, 1);
    }
  }

  /** Runs a command to its end, with a fault once it has begun to write. */
  async function underFault(book: Book, args: string[], name: string) {
    const known = await runs();
    const newRun = async () => (await runs()).find((id) => !known.includes(id));
    const application = applications.get(book);
    const versionBefore = book.version;
    application.start();
    const keyrow = rig.startKeyrow([...args, '--apply'], name === FULL_DISK ? 1 + chance.below(40) : 'unlimited');
    const isRunning = () => keyrow.child.exitCode === null;
    if (name !== FULL_DISK) {
      await becomes(async () => !isRunning() || (await newRun()), undefined, 5);
      await chance.wait(0, 100);
      if (isRunning() && (await FAULTS[name]({ rig, books, chance, keyrow })) !== false) trial.count(name);
    }
    await keyrow.ended;
    if (name === FULL_DISK && keyrow.stderr.includes('History cannot be written')) trial.count(name);
    await application.stop();

    const written = [...book.latest].filter(([, version]) => version > versionBefore);
    const stores = await snapshot(book);
    const lost = written
      .filter(([id, version]) => stores.get(id).sql !== version || stores.get(id).redis !== version)
      .map(
        ([id, version]) => `lost in ${args[0]}: ${book.key(id)} is ${version}, not ${JSON.stringify(stores.get(id))}`,
      );
    const problems = [...lost, ...crashesOf(keyrow), ...deadlockVictims(rig)];
    return { run: await newRun(), written: written.map(([id]) => id), problems };
  }

  async function round(book: Book, faults: string[]) {
    await plantDrift(book);
    const before = await snapshot(book);
    const { run, written, problems } = await underFault(book, ['reconcile', book.name, '--settle', '50ms'], faults[0]);
    const reconciled = await snapshot(book);
    const removed = [...before].filter(([id, { sql }]) => sql !== null && (reconciled.get(id)?.sql ?? null) === null);
    problems.push(...removed.map(([id]) => `removed unasked: row ${book.key(id)}`));
    if (!run) return problems;

    const undone = await underFault(book, ['undo', run], faults[1]);
    const rest = await rig.startKeyrow(['undo', run, '--apply']).ended;
    if (rest.status > 1) problems.push(`undo failed: ${rest.stderr}`);
    const after = await snapshot(book);
    const touched = new Set([...written, ...undone.written]);
    for (const [id, was] of before) {
      const [expected, found] = [JSON.stringify(was), JSON.stringify(after.get(id))];
      if (!touched.has(id) && expected !== found)
        problems.push(`not undone: ${book.key(id)} was ${expected}, is ${found}`);
    }
    return [...problems, ...undone.problems];
  }

  while (trial.wantsMore) {
    const faults = [trial.nextFault(), trial.nextFault()];
    // Only a write to SQL can deadlock.
    const book = faults.includes('deadlock') ? books[1] : chance.pick(books);
    if (!trial.verdict(`${book.name}: ${faults.join(', ')}`, await round(book, faults))) return;
  }
  for (const book of books) {
    await rig.startKeyrow(['reconcile', book.name, '--apply', '--delete', '--settle', '50ms']).ended;
    const wrong = [...(await snapshot(book))].filter(
      ([id, { sql, redis }]) => sql !== book.latest.get(id) || redis !== sql,
    );
    trial.verdict(
      `${book.name} converges`,
      wrong.map(([id, record]) => `${book.key(id)} is ${JSON.stringify(record)}`),
    );
    trial.note('acknowledged writes', applications.get(book).writes);
  }
}
