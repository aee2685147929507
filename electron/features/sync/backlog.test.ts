import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Backlog } from './backlog.ts';
import { CAUSES, DROPPED, REMOVED } from './causes.ts';

const ref = (id) => ({ key: `k${id}` });

test('a mark is never released while a change reported before it is unwritten, and every mark is in the end', () => {
  const steps = fc.array(
    fc.oneof(
      fc.record({ change: fc.nat(5) }),
      fc.constant({ mark: true }),
      fc.record({ take: fc.integer({ min: 1, max: 4 }), busy: fc.nat(5), meanwhile: fc.nat(5) }),
    ),
    { maxLength: 60 },
  );
  const holds = (script) => {
    const backlog = new Backlog();
    const unwritten = new Map();
    const open = new Map();
    let clock = 0;
    const change = (id) => {
      backlog.add(ref(id), 0, 0);
      if (!unwritten.has(`k${id}`)) unwritten.set(`k${id}`, ++clock);
    };
    const release = () => {
      for (const mark of backlog.release()) {
        expect([...unwritten.values()].filter((at) => at < open.get(mark))).toEqual([]);
        open.delete(mark);
      }
    };
    for (const step of script) {
      if ('change' in step) change(step.change);
      if ('mark' in step) open.set(backlog.mark(), ++clock);
      if ('take' in step) {
        const batch = backlog.take(step.take, Number.POSITIVE_INFINITY);
        for (const { ref } of batch) if (ref.key !== `k${step.busy}`) unwritten.delete(ref.key);
        change(step.meanwhile);
        for (const dirty of batch) if (dirty.ref.key === `k${step.busy}`) backlog.putBack(dirty);
      }
      release();
    }
    for (const { ref } of backlog.take(100, Number.POSITIVE_INFINITY)) unwritten.delete(ref.key);
    release();
    expect([unwritten.size, open.size]).toEqual([0, 0]);
  };
  fc.assert(fc.property(steps, holds), { seed: 4, numRuns: 500 });
});

test('a removal counts only while it is the last thing that happened', () => {
  const causesAfter = (...causes) => {
    const backlog = new Backlog();
    for (const cause of causes) backlog.add(ref(1), CAUSES[cause], 0);
    return backlog.take(10).map((dirty) => dirty.causes & (REMOVED | DROPPED));
  };
  expect(causesAfter('written', 'removed')).toEqual([REMOVED]);
  expect(causesAfter('removed', 'written')).toEqual([0]);
  expect(causesAfter('removed', 'written', 'expired', 'incremented')).toEqual([DROPPED]);
});

test('past its bound it drops changes for a pass, which marks wait for, and keeps removals longest', () => {
  const backlog = new Backlog(8);
  for (let id = 0; id < 1000; id++) backlog.add(ref(id), 0, 0);
  expect(backlog).toMatchObject({ size: 8, full: true, pass: { forgot: false } });
  for (let id = 1000; id < 2000; id++) backlog.add(ref(id), CAUSES.expired, 0);
  expect(backlog).toMatchObject({ size: 16, pass: { forgot: true } });

  backlog.mark();
  backlog.take(100);
  expect(backlog.release()).toEqual([]);
  expect(backlog.release(backlog.takePass().turn)).toEqual([]);
  expect(backlog.release()).toHaveLength(1);
});

test('marks that pile up behind a stuck record stay few, and keep the latest position and every waiter', () => {
  const backlog = new Backlog();
  backlog.add(ref(1), 0, 0);
  for (let position = 1; position <= 5000; position++)
    Object.assign(backlog.mark(), { position }).waiters.push(() => {});
  backlog.take(1);
  const marks = backlog.release();
  expect([marks.length, marks.at(-1).position, marks.flatMap((mark) => mark.waiters).length]).toEqual([
    1000, 5000, 5000,
  ]);
});
