import { readFileSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { parseType } from '../../../stores/sql/mysql/column-types.ts';
import { test } from '../../../testing/test.ts';
import { bindMapping } from '../../../workspace/mappings.ts';
import { FollowedMapping } from '../followed-mapping.ts';
import { UnreadableMessage } from './message-row.ts';
import { readMessage } from './messages.ts';

const fixture = (name) => readFileSync(new URL(`./fixtures/${name}`, import.meta.url), 'utf8');
const read = (message) => readMessage(Buffer.from(typeof message === 'string' ? message : JSON.stringify(message)), 0);
const linesOf = (name) => fixture(`${name}.jsonl`).split('\n');
const withoutSchema = (line) => line.replace(/^.*?"payload":(.*)}$/, '$1');

const PRODUCERS = {
  canal: linesOf('canal'),
  debezium: linesOf('debezium'),
  'debezium without schemas': linesOf('debezium').map(withoutSchema),
};
/** Canal misreads latin1 and gives a TIMESTAMP no zone. A TIME cannot be part of a key. */
const UNCERTAIN = { canal: ['western', 'stamp', 'span'], debezium: ['western', 'span'] };

describe.each(Object.entries(PRODUCERS))('%s', (producer, lines) => {
  const events = lines.map(read).filter(Boolean);

  test('each value is the cell that the table gives, or is called uncertain', async ({ world, open }) => {
    await world.query(fixture('changes.sql'));
    const { table } = await bindMapping(await open({ kinds: { table: 'kinds', key: 'k:{huge}' } }), 'kinds');
    const [[row]] = await Array.fromAsync(table.pages());
    const { after } = events.find((event) => event.table === 'kinds').rows[0];
    const uncertain = UNCERTAIN[producer.split(' ')[0]];

    expect(table.columns.map((column) => [column.name, after.cell(column)])).toEqual(
      table.columns.map(({ name }, at) => [name, uncertain.includes(name) ? undefined : row[at]]),
    );
  });

  test('changes name their records, a changed id both, and only DDL and TRUNCATE cost a pass', async ({
    world,
    open,
  }) => {
    await world.query(fixture('changes.sql'));
    const { mapping } = await bindMapping(await open({ products: { table: 'products', key: '{id}' } }), 'products');
    // The messages were written in a database named shop.
    mapping.table.location.database = 'shop';
    const table = new FollowedMapping(mapping, []);
    const story = events.flatMap((event) => {
      const { refs = [], missed, truncated, reshaped } = table.effectOfEvent(event);
      return [...refs.map(({ key }) => key), truncated ? 'truncated' : missed, reshaped && 'reshaped'].filter(Boolean);
    });
    expect(story.slice(story.indexOf('1'))).toEqual([
      '1',
      '2',
      '1',
      '2',
      '9007199254740993',
      '1',
      'reshaped',
      'truncated',
    ]);
  });
});

const column = (declared) => ({
  name: 'id',
  type: parseType(declared),
  declared,
  nullable: false,
  charset: null,
});
const debezium = (json) => read(`{"op":"c","source":{"db":"shop","table":"t"},"after":{"id":${json}}}`).rows[0].after;

test.each([
  ['decimal(8,2)', '"7.9"', '7.90'],
  ['decimal(8,2)', '7.9', '7.90'],
  ['decimal(8,0)', '"1234"', undefined],
  ['decimal(20,0)', '12345678901234567000', undefined],
  ['bigint unsigned', '"AP//////////"', '18446744073709551615'],
  ['varbinary(8)', '"80ff0a00"', undefined],
  ['datetime(6)', '1769850000000', undefined],
  ['tinyint(1)', 'true', undefined],
  ['int', 'null', undefined],
])("under Debezium's other settings, %s sent as %s is %s", (declared, json, cell) => {
  expect(debezium(json).cell(column(declared))).toBe(cell);
});

test('Maxwell: a changed id keeps all its digits, and binary ids are padded', () => {
  const update = '{"database":"shop","table":"t","type":"update","data":{"id":18446744073709551615},"old":{"id":2}}';
  const [{ before, after }] = read(update).rows;
  expect([before, after].map((row) => row.cell(column('bigint unsigned')))).toEqual(['2', '18446744073709551615']);

  const [loaded] = read({ database: 'shop', table: 't', type: 'bootstrap-insert', data: { id: '/w==' } }).rows;
  expect(loaded.after.cell(column('binary(2)'))).toBe('\xff\0');
});

test.each([
  [''],
  ['null'],
  [{ schema: null, payload: null }],
  [{ ts_ms: 1 }],
  [{ status: 'BEGIN', id: 'a', event_count: null }],
  [{ database: 'shop', table: 't', type: 'bootstrap-start', data: {} }],
])('%j reports no change', (message) => expect(read(message)).toBeUndefined());

test.each([
  ['\x08\x01\x10\x01', /canal.mq.flatMessage/],
  ['\0\0\0\0\x01', /JsonConverter/],
  ['{"database":"shop","tab', /not a JSON object/],
  [{ id: 1, name: 'lamp' }, /ExtractNewRecordState/],
  [{ op: 'u', source: { db: 'shop', table: 't' }, after: 3 }, /"after" is not an object/],
  [{ op: 'c', source: {}, after: {} }, /names no table/],
  [{ database: 'shop', table: 't', type: 'upsert', data: {} }, /unknown type/],
  [{ database: 'shop', table: 't', type: 'UPDATE', isDdl: false, data: null }, /neither rows nor a statement/],
])('%j is unreadable, and the reason says why', (message, reason) => {
  expect(() => read(message)).toThrow(UnreadableMessage);
  expect(() => read(message)).toThrow(reason);
});
