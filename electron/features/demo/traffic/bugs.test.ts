import { expect } from 'vitest';
import { KNOWN_CAUSES } from '../../../../shared/findings.ts';
import { test } from '../../../testing/test.ts';
import { LAST_PLANTED_ID } from '../shop/sample-table.ts';

test('Watch names each bug of the demo, and finds none in its ordinary traffic', async ({ api }) => {
  const mapping = 'products';
  const comparison = async () => (await (await api.compare.states()).next()).value[mapping];
  const causes = async () => (await comparison()).patterns.byCause.map(({ cause }) => cause);
  await api.demo.start();
  await api.compare.start({ mapping });
  await api.watch.start({ mapping });

  await api.demo.setTraffic({ on: true });
  await expect.poll(async () => (await (await api.watch.states()).next()).value[mapping].checked).toBeGreaterThan(15);
  await expect.poll(causes).toEqual([]);

  for (const bug of KNOWN_CAUSES) await api.demo.setBug({ bug, on: true });
  await expect.poll(causes, { timeout: 60_000 }).toEqual(expect.arrayContaining([...KNOWN_CAUSES]));
});

test('the bug of the invoices leaves a line stale', async ({ api, backend, world }) => {
  await api.demo.start();
  await api.demo.setBug({ bug: 'line-changed', on: true });
  const staleInTraffic = async () => {
    const { path } = backend.session.workspace;
    const { lines } = await world.keyrow(['diff', 'invoices', '--config', path, '--json', '--settle', '0s']);
    return lines.find(({ key }) => Number(key?.split(':')[1]) > LAST_PLANTED_ID)?.fields;
  };
  await expect.poll(staleInTraffic).toMatchObject([{ column: 'invoice_lines.quantity' }]);
});
