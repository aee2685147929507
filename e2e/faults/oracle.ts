// Judges the stores against the application's books. It reads them with plain clients, and uses nothing of Keyrow's.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Book } from './books.ts';
import type { Rig } from './rig.ts';

/** A version, null for no record, or the record's text if it is no write of the application's. */
export type Seen = number | string | null;

function versionOf(book: Book, record): Seen {
  if (!record || Object.keys(record).length === 0) return null;
  const version = Number(record.version);
  return book.counts || record.note === `note ${version}` ? version : JSON.stringify(record);
}

/** Every record that the books or the table know of, in both stores. */
export async function readStores(rig: Rig, book: Book) {
  const rows = new Map((await rig.query(`SELECT id, version, note FROM ${book.name}`)).map((row) => [row.id, row]));
  const read = (key) =>
    book.settings.layout === 'json' ? rig.redis.get(key).then(JSON.parse) : rig.redis.hgetall(key);
  return Promise.all(
    [...new Set([...book.latest.keys(), ...rows.keys()])].map(async (id) => ({
      id,
      sql: versionOf(book, rows.get(id)),
      redis: versionOf(book, await read(book.key(id))),
    })),
  );
}

function isInStep(book: Book, { id, sql, redis }): boolean {
  const latest = book.latest.get(id) ?? null;
  if (book.settings.counters === 'drain') return sql === latest && redis === null;
  if (book.truth === 'sql') {
    return sql === latest && (redis === latest || (redis === null && book.settings.coverage === 'partial'));
  }
  if (redis !== latest && !(redis === null && book.perishable.has(id))) return false;
  return sql === latest || (latest === null && book.deletes !== 'must');
}

/** Acknowledged writes that the stores do not show. Only meaningful while the application is stopped. */
export async function lostWrites(rig: Rig, book: Book) {
  return (await readStores(rig, book))
    .filter((record) => !isInStep(book, record))
    .map(({ id, sql, redis }) => `lost: ${book.key(id)} is ${book.latest.get(id)}, SQL has ${sql}, Redis has ${redis}`);
}

/**
 * Triggers note each row that Keyrow deletes or sets back, so that a later write cannot hide it. They also pass through
 * the table `gate`, where a fault can make them wait.
 */
export async function watchTables(rig: Rig, books: Book[]) {
  await rig.query(`CREATE TABLE audit (name VARCHAR(20), id INT, was INT, became INT);
    CREATE TABLE gate (id INT PRIMARY KEY, turns INT)`);
  await rig.query('INSERT INTO gate VALUES ?', [Array.from({ length: 300 }, (_, id) => [id, 0])]);
  for (const { name } of books) {
    await rig.query(`CREATE TRIGGER ${name}_updated AFTER UPDATE ON ${name} FOR EACH ROW IF USER() LIKE 'keyrow@%' THEN
      SELECT turns INTO @turns FROM gate WHERE id = 0 LOCK IN SHARE MODE;
      IF NEW.version < OLD.version THEN INSERT INTO audit VALUES ('${name}', OLD.id, OLD.version, NEW.version); END IF;
    END IF`);
    await rig.query(`CREATE TRIGGER ${name}_deleted AFTER DELETE ON ${name} FOR EACH ROW IF USER() LIKE 'keyrow@%' THEN
      INSERT INTO audit VALUES ('${name}', OLD.id, OLD.version, NULL);
    END IF`);
  }
}

async function harmToRows(rig: Rig, books: Book[]) {
  const entries = await rig.query('SELECT * FROM audit');
  await rig.query('DELETE FROM audit LIMIT ?', [entries.length]);
  return entries.flatMap(({ name, id, was, became }) => {
    if (became !== null) return [`overwritten: row ${name}:${id} went from ${was} back to ${became}`];
    const { truth, deletes, deletedAt } = books.find((book) => book.name === name);
    const wasAsked = truth === 'redis' && deletes !== 'never' && deletedAt.get(id) >= was;
    return wasAsked ? [] : [`removed unasked: row ${name}:${id} at ${was}`];
  });
}

async function countedTwice(rig: Rig, book: Book) {
  return (await rig.query(`SELECT id, version FROM ${book.name}`))
    .filter(({ id, version }) => version > (book.latest.get(id) ?? 0))
    .map(({ id, version }) => `counted twice: ${book.key(id)} is ${book.latest.get(id)}, SQL has ${version}`);
}

const LOGGED_WRITE =
  /\r\n(HMSET|HSET|DEL|RESTORE[^\r]*)\r\n\$\d+\r\n([^\r]+)\r\n(?:\$7\r\nversion\r\n\$\d+\r\n(\d+)\r)?/gi;

/** Hashes in which Keyrow replaced a version of the application's with an older one, by Redis's own log of writes. */
async function overwrittenHashes({ masters }: Rig) {
  const problems = [];
  for (const { server } of masters) {
    const written = new Map<string, number>();
    const logs = (await readdir(server.folder, { recursive: true })).filter((name) => name.endsWith('.aof'));
    const log = await readFile(join(server.folder, logs.sort().at(-1)), 'latin1');
    for (const [, command, key, version] of log.matchAll(LOGGED_WRITE)) {
      const name = command.toUpperCase();
      if (name === 'HMSET') written.set(key, Number(version));
      else if (name !== 'HSET') written.delete(key);
      else if (version < written.get(key))
        problems.push(`overwritten: ${key} went from ${written.get(key)} back to ${version}`);
    }
  }
  return problems;
}

/** What must never happen, not even for a moment, and not even while an engine is held. */
export async function harm(rig: Rig, books: Book[]) {
  const counters = await Promise.all(books.filter((book) => book.counts).map((book) => countedTwice(rig, book)));
  return [...(await harmToRows(rig, books)), ...counters.flat(), ...(await overwrittenHashes(rig))];
}
