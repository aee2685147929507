import { expect } from 'vitest';
import { createItems, lines, notifyingTest, openIn, saving, startEngine } from '../../testing/engines.ts';

notifyingTest('an engine that has lost its lock does not commit what it read before', async ({ world }) => {
  await createItems(world, 1);
  // The trigger keeps the engine's write waiting, as a slow network would.
  await world.query(`CREATE TRIGGER slow BEFORE UPDATE ON items FOR EACH ROW DO GET_LOCK(DATABASE(), 100);
    DO GET_LOCK(DATABASE(), 0)`);
  const engine = await startEngine(await openIn(world, saving({ feed: 'keyspace' })));
  await world.redis.hset('item:1', 'stock', 6);
  const waiting = "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User lock'";
  await expect.poll(() => lines(world, waiting)).toEqual(['1']);

  const [name] = await lines(world, "SELECT CONVERT(CONCAT('keyrow:', engine_id) USING ascii) FROM keyrow_state");
  const [holder] = await lines(world, `SELECT IS_USED_LOCK('${name}')`);
  await world.query(`KILL ${holder}; DO GET_LOCK('${name}', 100)`);
  await world.redis.hset('item:1', 'stock', 5);
  await world.query('DO RELEASE_LOCK(DATABASE())');

  await engine.reaches('standby');
  expect(await lines(world)).toEqual(['1|item 1|5']);
});
