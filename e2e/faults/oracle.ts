// Judges the stores against the application's books. It reads them with plain clients, and uses nothing of Keyrow's.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Book, UNCOMMITTED } from './books.ts';
import type { Rig } from './rig.ts';
import { becomes, insist } from './waiting.ts';

/** A version, null for no record, or the record's text if it is no write of the application's. */
export type Seen = number | string | null;

function versionOf(book: Book, record): Seen {
  if (!record) return null;
  const version = Number(record.version);
  const isWhole = Object.entries(book.fields(version)).every(([name, value]) => `${record[name]}` === `${value}`);
  return isWhole ? version : JSON.stringify(record);
}

/** Every record that the books or the table know of, in both stores. */
export async function readStores(rig: Rig, book: Book) {
  const rows = new Map((await rig.sql.rows(book.name)).map((row) => [row.id, row]));
  return Promise.all(
    [...new Set([...book.latest.keys(), ...rows.keys()])].map(async (id) => ({
      id,
      sql: versionOf(book, rows.get(id)),
      redis: versionOf(book, await book.readRedis(rig, id)),
    })),
  );
}

function isInStep(book: Book, { id, sql, redis }): boolean {
  const latest = book.latest.get(id) ?? null;
  if (book.drains) return sql === latest && redis === null;
  if (book.truth === 'sql') {
    return sql === latest && (redis === latest || (redis === null && book.settings.coverage === 'partial'));
  }
  if (redis !== latest && !(redis === null && (book.perishable.has(id) || book.keyless.has(id)))) return false;
  return sql === latest || (latest === null && book.deletes !== 'must');
}

/** Acknowledged writes that the stores do not show. Only meaningful while the application is stopped. */
export async function lostWrites(rig: Rig, book: Book) {
  return (await readStores(rig, book))
    .filter((record) => !isInStep(book, record))
    .map(({ id, sql, redis }) => ({
      book,
      text: `lost: ${book.name}:${id} is ${book.latest.get(id)}, SQL has ${sql}, Redis has ${redis}`,
    }));
}

/** While a row is written without pause, its key must catch up with it again and again. */
export async function staleWhileHot(rig: Rig, book: Book, id: number, withinMs?: number) {
  for (let times = 0; times < 3; times++) {
    const goal = book.version;
    const hasPassed = async () => versionOf(book, await insist(() => book.readRedis(rig, id))) > goal;
    if (!(await becomes(hasPassed, withinMs))) return [`stale while hot: ${book.name}:${id} never passed ${goal}`];
  }
  return [];
}

async function harmToRows(rig: Rig, books: Book[]) {
  return (await rig.sql.takeAudit()).flatMap(({ name, id, was, became }) => {
    if (became !== null) return [`overwritten: row ${name}:${id} went from ${was} back to ${became}`];
    const { truth, deletes, deletedAt } = books.find((book) => book.name === name);
    const wasAsked = truth === 'redis' && deletes !== 'never' && deletedAt.get(id) >= was;
    return wasAsked ? [] : [`removed unasked: row ${name}:${id} at ${was}`];
  });
}

async function countedTwice(rig: Rig, book: Book) {
  return (await rig.sql.rows(book.name))
    .filter(({ id, version }) => version > (book.latest.get(id) ?? 0))
    .map(({ id, version }) => `counted twice: ${book.name}:${id} is ${book.latest.get(id)}, SQL has ${version}`);
}

/** The commands in a server's newest append-only file. No value of the application's holds a line break. */
async function loggedCommands(folder: string) {
  const logs = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith('.aof'));
  const log = await readFile(join(folder, logs.sort().at(-1)), 'latin1');
  return log.split(/(?:^|\r\n)\*\d+(?=\r\n\$)/).map((command) => command.split(/\r\n\$\d+\r\n/).slice(1));
}

/** By Redis's own log of writes: records that Keyrow set back, and versions that were never committed. */
async function harmToKeys({ masters }: Rig) {
  const problems = [];
  for (const { server } of masters) {
    const written = new Map<string, number>();
    const check = (record: string, version: string) => {
      const was = written.get(record);
      if (Number(version) < was) problems.push(`overwritten: ${record} went from ${was} back to ${version}`);
    };
    for (const [command = '', key, ...args] of await loggedCommands(server.folder)) {
      const name = command.toUpperCase();
      const words = args.map((word) => word.trimEnd());
      if (words.some((word) => new RegExp(`(^|[ :])${UNCOMMITTED}($|[,"}])`).test(word))) {
        if (!key.startsWith('keyrow:')) problems.push(`never committed: ${key}`);
      } else if (name === 'HMSET') written.set(key, Number(words[1]));
      else if (name === 'HSET' && words[0] === 'version') check(key, words[1]);
      else if (name === 'ZADD' && words[0] === 'CH') written.set(`${key}:${words[2]}`, Number(words[1]));
      else if (name === 'ZADD') check(`${key}:${words.at(-1)}`, words.at(-2));
      else if (name === 'ZREM') written.delete(`${key}:${words[0]}`);
      else if (name === 'DEL' || name.startsWith('RESTORE')) written.delete(key);
      else if (name.startsWith('FLUSHALL')) written.clear();
    }
  }
  return problems;
}

export const deadlockVictims = ({ sql }: Rig) =>
  sql.victims.splice(0).map((statement) => `deadlock victim: ${statement}`);

/** What must never happen, not even for a moment, and not even while an engine is held. */
export async function harm(rig: Rig, books: Book[]) {
  const counters = await Promise.all(books.filter((book) => book.counts).map((book) => countedTwice(rig, book)));
  return [...(await harmToRows(rig, books)), ...counters.flat(), ...(await harmToKeys(rig)), ...deadlockVictims(rig)];
}
