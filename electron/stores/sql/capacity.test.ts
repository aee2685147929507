import { expect } from 'vitest';
import { applied, reconciling } from '../../testing/records.ts';
import { test } from '../../testing/test.ts';

const CASES = [
  ['VARCHAR(2) CHARSET utf8mb4', ['값😀'], ['abc', '값값값']],
  ['TINYTEXT CHARSET utf8mb4', ['값'.repeat(85)], ['값'.repeat(86)]],
  ['TINYTEXT CHARSET latin1', ['é'.repeat(255)], ['e'.repeat(256)]],
  ['VARBINARY(3)', ['값'], ['값a']],
  ['TINYINT', ['-128', '127'], ['-129', '128']],
  ['BIGINT UNSIGNED', ['0', '18446744073709551615'], ['-1', '18446744073709551616']],
  ['BIT(3)', ['7'], ['8']],
  ['DECIMAL(4,2)', ['-99.99'], ['100']],
  ['DECIMAL(2,2) UNSIGNED', ['0.99'], ['1', '-0.01']],
  ['FLOAT', ['3e38'], ['4e38']],
  ['YEAR', ['1901', '2155'], ['1900', '2156']],
  ['TIME', ['-838:59:59'], ['839:00:00']],
];

test.for(CASES)('a preview offers %s only what it can hold', async ([type, fitting, unfit], { world, open }) => {
  await world.query(`CREATE TABLE t (id INT PRIMARY KEY, v ${type})`);
  for (const [id, value] of [...fitting, ...unfit].entries()) await world.redis.hset(`t:${id + 1}`, 'v', value);
  const plan = await reconciling(await open({ t: { table: 't', key: 't:{id}', truth: 'redis' } }));
  expect(plan.summary).toMatchObject({ counts: { insert: fitting.length }, problemCount: unfit.length });
  expect(await applied(plan)).toMatchObject({ applied: fitting.length, failed: unfit.length });
});
