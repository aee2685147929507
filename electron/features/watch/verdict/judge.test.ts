import { expect, test } from 'vitest';
import { judge } from './judge.ts';

/** A story is events with their times, such as `update@0 del@100`; `hset@100~90` may have come 90 ms sooner. */
function diagnosis(story, rest = {}) {
  const steps = story
    .split(' ')
    .filter(Boolean)
    .map((word) => {
      const [name, at, slack = 0] = word.split(/[@~]/);
      return { event: name, kind: name, changes: [{ column: 'price' }], at: Number(at), earliest: at - slack };
    });
  const isRow = ({ kind }) => ['insert', 'update', 'delete'].includes(kind);
  const { cause, possible } = judge({
    ...{ status: 'different', truth: 'sql', sharedKey: false, columns: ['price'], value: 'old', otherAim: false },
    ...{ keys: steps.filter((step) => !isRow(step)), rows: steps.filter(isRow), absentAtFirst: false, agreedAt: -1 },
    ...rest,
    unheard: { redis: -Infinity, sql: -Infinity, ...rest.unheard },
  });
  return possible ?? cause;
}

const NEVER = 'never-invalidated';
const EARLY = 'evicted-before-commit';
const BACK = 'old-value-written-back';
const UNSAVED = 'row-not-written';

test.for([
  [NEVER, 'update@0', {}],
  [NEVER, 'hset@100 update@200', {}],
  [NEVER, 'del@0 hset@100 update@60000', {}],
  [NEVER, 'update@0 expire@100 hincrby@200 hincrby@300', {}],
  [NEVER, 'insert@0', { status: 'onlySql' }],
  [EARLY, 'del@0 hset@100 update@200', {}],
  [EARLY, 'del@0 hset@100 update@200 update@300', {}],
  [EARLY, 'del@0 hset@100 update@200 del@5000 hset@5100 update@5200', {}],
  [BACK, 'update@0 set@100', {}],
  [BACK, 'update@0 del@2 hset@100', { otherAim: true }],
  [BACK, 'update@0 hset@100', { otherAim: true, absentAtFirst: true }],
  [BACK, 'delete@0 del@2 hset@100', { status: 'onlyRedis' }],
  [UNSAVED, 'hset@0', { value: 'new' }],
  [UNSAVED, 'update@0 hset@100000', { value: 'new' }],
  [UNSAVED, 'expired@0 hset@100 hset@5000', { value: 'new', matchedAt: 2000 }],
  [UNSAVED, 'hset@0 hset@50 update@100', { value: 'new', truth: 'redis' }],
  [UNSAVED, 'del@0', { status: 'onlySql', truth: 'redis' }],
  ['row-deleted', 'delete@0', { status: 'onlyRedis' }],
])('names %s for "%s" with %o', ([cause, story, rest]) => {
  expect(diagnosis(story, rest)).toBe(cause);
});

test.for([
  ['events within 20 ms', 'del@0 hset@100 update@115', {}, [NEVER, EARLY, BACK]],
  ['events that a stall blurred', 'update@0 hset@100~90', {}, [NEVER, BACK]],
  ['a late log', 'del@0 hset@100 update@400~500', {}, [NEVER, EARLY, BACK]],
  ['a key replaced in one go', 'del@0 hset@1 update@200', {}, [NEVER, EARLY]],
  [
    'an eviction that two changes could claim',
    'del@0 hset@100 update@200 del@300 hset@400 update@500',
    {},
    [NEVER, EARLY],
  ],
  ['a fill of an expired key', 'expired@0 hset@100 update@200', {}, [NEVER, EARLY]],
  ['a fill of a key that was never cached', 'hset@100 update@200', { absentAtFirst: true }, [NEVER, EARLY]],
  ['a fill long after an eviction', 'del@0 hset@59900 update@60000', {}, [NEVER, EARLY]],
  ['a fill after the eviction for an earlier change', 'update@0 del@5 hset@100 update@200', {}, [NEVER, EARLY]],
  ['a fill of some member', 'hset@100 update@200', { sharedKey: true }, [NEVER, EARLY]],
  ['a fill with a strange value', 'expired@0 hset@100', { value: 'new' }, [UNSAVED]],
  ['a strange value after a commit', 'update@0 hset@100', { value: 'new' }, [BACK, UNSAVED]],
  ['a look-alike', 'hset@0', { value: 'new', lookAlike: true }, [UNSAVED]],
  ['a look-alike ahead of its commit', 'hset@0 update@100', { value: 'new', lookAlike: true }, [NEVER, UNSAVED]],
  ['a gap in key events', 'update@0', { unheard: { redis: 50 } }, [NEVER, EARLY, BACK]],
  ['a gap just before the commit', 'update@100', { unheard: { redis: 50 } }, [NEVER, EARLY]],
  ['a gap in row changes', 'hset@100', { unheard: { sql: 50 }, value: 'unsure' }, [NEVER, EARLY, BACK, UNSAVED]],
  ['a key that may have been stale', 'hset@0', { agreedAt: undefined, value: 'unsure' }, [NEVER, EARLY, BACK, UNSAVED]],
  ['a write to a shared key', 'update@0 hset@100', { sharedKey: true }, [NEVER, BACK]],
  ['a write to some field', 'update@0 hset@100', { otherAim: true }, [NEVER, BACK]],
  ['a value that is not in the log', 'update@0 set@100', { value: 'unsure' }, [NEVER, BACK, UNSAVED]],
  ['a change back, after the key had caught up', 'update@0 set@5000', { matchedAt: 1000 }, [BACK, UNSAVED]],
  ['increments that may cancel', 'update@0 hincrby@2 hincrby@300', { countable: true }, [NEVER, UNSAVED]],
  ['an increment after the key had caught up', 'update@0 hincrby@5000', { matchedAt: 1000 }, [BACK, UNSAVED]],
  ['a late save', 'hset@0 hset@50 update@200', { truth: 'redis' }, [NEVER, UNSAVED]],
  ['a hash remade in part', 'del@0 hincrby@100', { incomplete: true, value: 'new' }, []],
  ['a key that expired unsaved', 'expired@0', { status: 'onlySql', truth: 'redis' }, []],
])('does not guess after %s', ([, story, rest, possible]) => {
  expect(diagnosis(story, rest)).toEqual(possible);
});
