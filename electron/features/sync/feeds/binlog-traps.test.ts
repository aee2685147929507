import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createStock, mirrorOf, openMirror } from '../../../testing/mirror.ts';
import { World } from '../../../testing/world.ts';

// A server of its own: much of this would cost every other reader of the log a full pass.
let world: World;
let isMaria: boolean;
let tables = 0;

beforeAll(async () => {
  world = await World.create({ sqlArgs: ['--loose-innodb-native-foreign-keys=ON'] });
  isMaria = (await world.query('SELECT VERSION() AS version'))[0].version.includes('MariaDB');
});
afterAll(() => world.close());

/** A running mirror of a new table. In `sql`, which has a session of its own, `$` stands for that table. */
async function mirrored({ rows = 5, more = '', before = '', settings = {} } = {}) {
  const table = `t${++tables}`;
  const session = await world.connectSql();
  const sql = (text) => session.query(text.replaceAll('$$', '\0').replaceAll('$', table).replaceAll('\0', '$'));
  await createStock(world, table, rows, more);
  if (before) await sql(before);
  const mirror = await openMirror(world, { [table]: mirrorOf(table, { feed: 'binlog' }, settings) });
  onTestFinished(() => mirror.workspace.close());
  await mirror.start();
  /** A pass comes a moment after its cause, and a run to the end of the log waits for it. */
  async function plantCanary() {
    const noPassRan = await mirror.plantCanary();
    return async () => {
      await mirror.engine().stop();
      await mirror.engine().start({ once: true });
      await mirror.start();
      return noPassRan();
    };
  }
  return { ...mirror, plantCanary, table, sql, stockOf: (id) => world.redis.hget(`${table}:${id}`, 'stock') };
}

test('minimal row images name both ids, without a pass', async () => {
  const { sql, inStep, plantCanary, stockOf } = await mirrored();
  const noPassRan = await plantCanary();
  await sql(`SET binlog_row_image = MINIMAL; UPDATE $ SET stock = 1 WHERE id = 1; DELETE FROM $ WHERE id = 2;
    UPDATE $ SET id = 30 WHERE id = 3; INSERT INTO $ VALUES (6, 6)`);
  await expect.poll(() => stockOf(6)).toBe('6');
  expect(await noPassRan()).toBe(true);
  await inStep();
});

test('a minimal image that lacks the id is made up for', async () => {
  const { sql, inStep } = await mirrored({
    before: 'ALTER TABLE $ DROP PRIMARY KEY, ADD UNIQUE (id), ADD serial INT AUTO_INCREMENT PRIMARY KEY',
  });
  await sql('SET binlog_row_image = MINIMAL; UPDATE $ SET stock = 1 WHERE id = 1; DELETE FROM $ WHERE id = 2');
  await inStep();
});

test('a TRUNCATE empties the cache without a hold, even with DDL straight after it', async () => {
  const { sql, inStep, engine, start } = await mirrored({ rows: 300 });
  await engine().stop();
  await sql('TRUNCATE $; ALTER TABLE $ COMMENT "emptied"');
  await start();
  await inStep();
  await engine().reaches('live');
});

test('a replay across DDL that moves the id ends right', async () => {
  const { sql, inStep, engine, start } = await mirrored();
  await engine().stop();
  await sql(`UPDATE $ SET stock = 2 WHERE id = 1; ALTER TABLE $ MODIFY stock INT FIRST;
    UPDATE $ SET stock = 4 WHERE id = 3`);
  await start();
  await inStep();
});

test('a table with more columns in the log than in the catalogue ends right', async () => {
  // MariaDB keeps such a unique key in a hidden column.
  const { sql, inStep } = await mirrored({
    more: isMaria ? 'note TEXT UNIQUE' : 'note TEXT, UNIQUE ((LEFT(note, 9)))',
  });
  await sql('UPDATE $ SET stock = 1 WHERE id = 1');
  await inStep();
  await sql('UPDATE $ SET stock = 2 WHERE id = 2; ALTER TABLE $ DROP stock, ADD stock INT DEFAULT 3');
  await inStep();
});

test('a table swapped in by an online schema change is followed', async () => {
  const { sql, inStep } = await mirrored();
  await sql(`CREATE TABLE $_new LIKE $; INSERT INTO $_new SELECT id + 1, 9 FROM $;
    RENAME TABLE $ TO $_old, $_new TO $; DROP TABLE $_old`);
  await inStep();
  await sql('UPDATE $ SET stock = 0');
  await inStep();
});

test('a statement is made up for, even one that reaches the table through a trigger', async () => {
  const { sql, inStep } = await mirrored({
    before: `CREATE TABLE $_sales (id INT);
      CREATE TRIGGER $_sell AFTER INSERT ON $_sales FOR EACH ROW UPDATE $ SET stock = stock - 1 WHERE id = NEW.id`,
  });
  await sql('SET binlog_format = STATEMENT; INSERT INTO $_sales VALUES (2)');
  await inStep();
});

test('LOAD DATA logged as a statement is made up for', async () => {
  const { table, inStep } = await mirrored();
  const file = join(world.folder, 'rows.tsv');
  await writeFile(file, '8\t8\n');
  await world.query('SET GLOBAL local_infile = ON; SET binlog_format = STATEMENT');
  await world.sql.query({
    sql: `LOAD DATA LOCAL INFILE 'rows' INTO TABLE ${table}`,
    infileStreamFactory: () => createReadStream(file),
  });
  await world.query('SET binlog_format = ROW');
  await inStep();
});

test('cascades from a grandparent arrive, and its other changes cost no pass', async () => {
  const { sql, inStep, plantCanary, stockOf } = await mirrored({
    before: `CREATE TABLE $_halls (id INT PRIMARY KEY, name TEXT); INSERT INTO $_halls VALUES (1, 'a'), (2, 'b');
      CREATE TABLE $_shelves (id INT PRIMARY KEY, hall INT, FOREIGN KEY (hall) REFERENCES $_halls (id) ON DELETE CASCADE);
      INSERT INTO $_shelves VALUES (5, 1), (6, 2); UPDATE $ SET stock = 6 WHERE id < 3;
      ALTER TABLE $ ADD FOREIGN KEY (stock) REFERENCES $_shelves (id) ON DELETE CASCADE ON UPDATE CASCADE`,
  });
  const noPassRan = await plantCanary();
  await sql("UPDATE $_halls SET name = 'c'; INSERT INTO $_shelves VALUES (7, 1); UPDATE $ SET stock = 7 WHERE id = 5");
  await expect.poll(() => stockOf(5)).toBe('7');
  expect(await noPassRan()).toBe(true);

  await sql('DELETE FROM $_halls WHERE id = 2');
  await inStep();
  await sql('UPDATE $_shelves SET id = 50 WHERE id = 5');
  await inStep();
});

test('compressed events and partial JSON updates arrive', async () => {
  const { sql, inStep } = await mirrored({
    more: 'doc JSON',
    before: `UPDATE $ SET doc = JSON_OBJECT('a', 1, 'b', REPEAT('x', 999))`,
  });
  await sql(isMaria ? 'SET GLOBAL log_bin_compress = ON' : 'SET binlog_transaction_compression = ON');
  await sql('UPDATE $ SET stock = 1');
  await inStep();
  if (!isMaria) await sql("SET binlog_transaction_compression = OFF, binlog_row_value_options = 'PARTIAL_JSON'");
  await sql("UPDATE $ SET stock = 2, doc = JSON_SET(doc, '$$.a', 2)");
  await inStep();
});

test('an XA transaction arrives when it commits, even if it was prepared before the engine started', async () => {
  const prepare = (xid, id) =>
    `XA START '${xid}'; INSERT INTO $ VALUES (${id}, 0); XA END '${xid}'; XA PREPARE '${xid}'`;
  const { sql, table, inStep } = await mirrored({ before: prepare('early', 10) });
  await sql("XA COMMIT 'early'");
  await inStep();
  await sql(prepare('late', 11));
  await world.query(`INSERT INTO ${table} VALUES (12, 0)`);
  await inStep();
  await sql("XA COMMIT 'late'");
  await inStep();
});

test('it resumes across log files without a pass', async () => {
  const { sql, inStep, engine, plantCanary } = await mirrored();
  await engine().stop();
  const noPassRan = await plantCanary();
  await sql('UPDATE $ SET stock = 1 WHERE id = 1; FLUSH BINARY LOGS; FLUSH BINARY LOGS; DELETE FROM $ WHERE id = 2');
  expect(await noPassRan()).toBe(true);
  await inStep();
});

test('a purged position is made up for', async () => {
  const { sql, inStep, engine, start } = await mirrored();
  await engine().stop();
  await sql('UPDATE $ SET stock = 1; FLUSH BINARY LOGS');
  // A file stays while a reader has it open, or while MariaDB may need it for recovery.
  await expect
    .poll(async () => {
      const files = await world.query('SHOW BINARY LOGS');
      await world.query('PURGE BINARY LOGS TO ?', [files.at(-1).Log_name]);
      return files.length;
    })
    .toBe(1);
  await start();
  await inStep();
});

test('a log that was reset is not mistaken for the old one, though the position exists in it', async () => {
  const [{ version }] = await world.query('SELECT VERSION() AS version');
  const statement = isMaria || version.startsWith('8.0.') ? 'RESET MASTER' : 'RESET BINARY LOGS AND GTIDS';
  // Refused until the last reader's connection has ended.
  const reset = () => expect.poll(() => world.query(statement)).toBeDefined();
  const { sql, inStep, engine, start } = await mirrored();
  await engine().stop();
  await reset();
  await sql('UPDATE $ SET stock = 1');
  await engine().start({ once: true });
  // The same events again, so that the saved offset is a boundary in the new file too.
  await sql('DO SLEEP(1)');
  await reset();
  await sql('UPDATE $ SET stock = 2');
  await start();
  await inStep();
});
