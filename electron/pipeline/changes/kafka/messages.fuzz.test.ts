import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_BYTES } from '../../../model/codecs/codec.ts';
import { parseType } from '../../../stores/sql/mysql/column-types.ts';
import { UnreadableMessage } from './message-row.ts';
import { readMessage } from './messages.ts';

const linesOf = (name) =>
  readFileSync(new URL(`./fixtures/${name}.jsonl`, import.meta.url), 'utf8')

    .split('\n')
    .filter(Boolean);
const maxwell = JSON.stringify({ database: 'shop', table: 'stock', type: 'update', data: { id: 1 }, old: { id: 2 } });
const samples = fc.oneof(
  ...[linesOf('canal'), linesOf('debezium'), [maxwell]].map((lines) => fc.constantFrom(...lines)),
);

const TYPES = [
  'int',
  'bigint unsigned',
  'decimal(10,2)',
  'date',
  'datetime(6)',
  'timestamp',
  'binary(16)',
  "enum('a')",
];
const columns = [...TYPES, 'varchar(9)', 'char(2)', 'bit(8)', 'year'].map((declared) => ({
  name: 'id',
  declared,
  type: parseType(declared),
}));

/** Anything but `UnreadableMessage` would stop the feed at that message for good. */
function readWhole(text: string) {
  try {
    for (const row of readMessage(Buffer.from(text), 0)?.rows ?? []) {
      for (const image of [row.before, row.after]) for (const column of columns) image?.cell(column);
    }
  } catch (error) {
    expect(error).toBeInstanceOf(UnreadableMessage);
  }
}

/** Replaces the member that `steps` lead to. */
function replaced(value, [step, ...steps]: number[], replacement) {
  const names = value && typeof value === 'object' ? Object.keys(value) : [];
  if (step === undefined || names.length === 0) return replacement;
  const name = names[step % names.length];
  return Object.assign(value, { [name]: replaced(value[name], steps, replacement) });
}

test('a message with any member replaced, or cut short, is read or called unreadable', async () => {
  const steps = fc.array(fc.nat(), { minLength: 1, maxLength: 4 });
  const property = fc.property(
    samples,
    steps,
    fc.jsonValue({ maxDepth: 2 }),
    fc.nat(),
    (sample, path, value, length) => {
      readWhole(JSON.stringify(replaced(JSON.parse(sample), path, value)));
      readWhole(sample.slice(0, length % sample.length));
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 1500 });
});

test('any value in an id gives a cell or is called uncertain', async () => {
  const numbers = fc.stringMatching(/^-?[1-9]\d{0,25}(\.\d{1,9})?(e-?\d{1,4})?$/);
  const texts = fc.oneof(numbers, fc.base64String(), fc.string({ unit: 'binary' }), fc.date({ noInvalidDate: true }));
  const property = fc.property(fc.oneof(numbers, texts.map(JSON.stringify)), (id) => {
    readWhole(`{"database":"d","table":"t","type":"INSERT","isDdl":false,"data":[{"id":${id}}]}`);
    readWhole(`{"op":"c","source":{"db":"d","table":"t"},"after":{"id":${id}}}`);
    readWhole(`{"database":"d","table":"t","type":"insert","data":{"id":${id}}}`);
  });
  await fc.assert(property, { seed: 9, numRuns: 1500 });
});

test('a message beyond the size limit is refused before it is parsed', () => {
  expect(() => readMessage(Buffer.alloc(MAX_BYTES + 1, '['), 0)).toThrow('larger than 64 MB');
});
