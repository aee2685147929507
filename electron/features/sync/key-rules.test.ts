import { expect, test } from 'vitest';
import { CAUSES, MISSING, mergeCauses } from './causes.ts';
import { clearedColumns, judgeAbsence, judgeKey } from './key-rules.ts';

const NOW = 1_000_000;
const SAVED = { state: 'saved', era: 'a', evictions: 0, lacks: [] };
const RESTARTED = { ...SAVED, state: 'restarted', counts: { n: '1' } };
const EXPIRING = { ...SAVED, expiresAt: NOW + 1 };
const EXPIRED = { ...SAVED, expiresAt: NOW };

/** The row has 5000 in `n`. `events` are all that happened, unless `heardAll` is false. */
function given({ events = [], n = 1, redis, onRestart, counters, layout, deletes = false, ...rest }) {
  const evidence = {
    causes: events.reduce((causes, event) => mergeCauses(causes, CAUSES[event] ?? event), 0),
    heardAll: events.length > 0,
    redis: { era: 'a', evictions: 0, evictsAnyKey: true, now: NOW, ...redis },
    hasRow: true,
    counts: [{ column: 'n', value: String(n), isLower: n < 5000 }],
    lacks: [],
    ...rest,
  };
  return [evidence, { onRestart, counters, layout, deletes }];
}

const outcomeOf = (verdict) => verdict.question ?? verdict.act;

test.for([
  ['a number goes down, heard', { note: SAVED, events: ['incremented'] }, 'save'],
  ['a number goes down, unheard', { note: SAVED }, 'save'],
  ['before its expiry', { note: EXPIRING }, 'save'],
  ['after its expiry', { note: EXPIRED }, 'restarted'],
  ['after its expiry, heard throughout', { note: EXPIRED, events: ['incremented'] }, 'save'],
  ['after its expiry, but higher', { note: EXPIRED, n: 5001 }, 'save'],
  ['after an eviction', { note: SAVED, redis: { evictions: 1 } }, 'restarted'],
  ['after an eviction that spares it', { note: SAVED, redis: { evictions: 1, evictsAnyKey: false } }, 'save'],
  ['after one that does not', { note: EXPIRING, redis: { evictions: 1, evictsAnyKey: false } }, 'restarted'],
  ['after a flush', { note: SAVED, redis: { era: 'b' }, events: ['incremented'] }, 'restarted'],
  ['without a field that it had', { note: SAVED, lacks: ['name'] }, 'restarted'],
  ['without a field that it never had', { note: { ...SAVED, lacks: ['name'] }, lacks: ['name'] }, 'save'],
  ['in a field that it never had', { note: { ...SAVED, lacks: ['n'] }, events: ['incremented'] }, 'restarted'],
  ['heard to expire', { note: SAVED, events: ['assigned', 'expired', 'incremented'] }, 'restarted'],
  ['heard to lose a field', { note: SAVED, events: ['fieldDropped', 'incremented'] }, 'restarted'],
  ['heard to be removed', { note: SAVED, events: ['removed', 'incremented'] }, 'restarted'],
  ['removed with its row', { note: SAVED, events: ['removed', 'incremented'], deletes: true }, 'save'],
  ['removed by Keyrow', { note: SAVED, events: ['dropped', 'incremented'], deletes: true }, 'restarted'],
  ['new and unheard', {}, 'restarted'],
  ['new, without a row', { hasRow: false, counts: [], events: ['incremented'] }, 'save'],
  ['new and assigned', { events: ['assigned'] }, 'save'],
  ['new and assigned, after a gap', { events: ['assigned'], heardAll: false }, 'restarted'],
  ['born by an increment past its row', { events: ['incremented'], n: 6000 }, 'restarted'],
  ['born by an increment, then assigned', { events: ['incremented', 'assigned'], n: 6000 }, 'restarted'],
  ['assigned beside an increment', { events: ['assigned', 'incremented'] }, 'restarted'],
  ['reloaded, then incremented', { events: ['assigned', 'incremented'], n: 5001 }, 'save'],
  ['a string reloaded, then lowered', { events: ['assigned', 'incremented'], n: 4999, layout: 'string' }, 'save'],
  ['a total that falls', { note: SAVED, counters: 'total' }, 'restarted'],
  ['parked, and past its row', { note: RESTARTED, events: ['incremented'], n: 5001 }, 'restarted'],
  ['parked, and another field is set', { note: RESTARTED, events: ['assigned'] }, 'restarted'],
  ['parked, and the count is set', { note: RESTARTED, events: ['assigned'], n: 2 }, 'save'],
  ['with add', { onRestart: 'add' }, 'add'],
  ['with add, parked before', { note: RESTARTED, n: 5001, onRestart: 'add' }, 'add'],
  [
    'with add, from a snapshot',
    { note: SAVED, redis: { era: 'b', reset: 'olderData' }, onRestart: 'add' },
    'restarted',
  ],
  ['with save', { onRestart: 'save' }, 'save'],
  ['with save, from a snapshot', { redis: { reset: 'olderData' }, onRestart: 'save' }, 'restarted'],
  ['a crash before adding', { note: { ...RESTARTED, state: 'adding' } }, 'add'],
  ['a crash after adding', { note: { ...RESTARTED, state: 'adding' }, events: ['incremented'], n: 5001 }, 'save'],
  [
    'deleted, and back from a snapshot',
    { note: { state: 'deleted' }, hasRow: false, redis: { reset: 'olderData' } },
    'returned',
  ],
  ['deleted, and made anew', { note: { state: 'deleted' }, hasRow: false }, 'save'],
  ['returned, then assigned', { note: { state: 'returned' }, hasRow: false, events: ['assigned'] }, 'save'],
])('a key that is there: %s', ([, facts, outcome]) => {
  expect(outcomeOf(judgeKey(...given(facts)))).toBe(outcome);
});

const REMOVED = { state: 'removed', at: NOW - 2000 };

test.for([
  ['just removed', { note: SAVED, events: ['removed'], deletes: true }, 'wait'],
  ['removed two seconds ago', { note: REMOVED, deletes: true }, 'delete'],
  ['removed again since', { note: REMOVED, events: ['assigned', 'removed'], deletes: true }, 'wait'],
  ['its stamp is read again', { note: REMOVED, events: ['stampedRemoval'], deletes: true }, 'delete'],
  [
    'its row was brought back',
    { note: { state: 'deleted', at: NOW }, events: ['stampedRemoval'], deletes: true },
    'keep',
  ],
  ['back, then removed by Keyrow', { note: REMOVED, events: ['assigned', 'dropped'], deletes: true }, 'forget'],
  ['removed, without deletes', { note: SAVED, events: ['removed'] }, 'forget'],
  ['removed with its row', { note: SAVED, events: ['removed'], hasRow: false }, 'noteDeleted'],
  ['expired', { note: SAVED, events: ['expired'], deletes: true }, 'forget'],
  ['missing', { note: SAVED, events: [MISSING], deletes: true }, 'keyLost'],
  ['missing after its expiry', { note: EXPIRED, events: [MISSING], deletes: true }, 'forget'],
  ['missing after a flush', { note: SAVED, events: [MISSING], redis: { reset: 'empty' }, deletes: true }, 'forget'],
  ['expired before it was read', { note: SAVED, events: ['assigned', 'expired'] }, 'writeLost'],
  ['stamped, after its expiry', { note: EXPIRED, events: ['stampedWrite'] }, 'writeLost'],
  ['stamped, and removed', { note: EXPIRING, events: ['stampedWrite'] }, 'forget'],
])('a key that is absent: %s', ([, facts, outcome]) => {
  expect(outcomeOf(judgeAbsence(...given(facts), false))).toBe(outcome);
});

test.for([
  [['fieldRemoved'], ['name']],
  [['removed', 'assigned'], ['name']],
  [['fieldRemoved', 'fieldDropped'], []],
  [['assigned'], []],
])('%j clears %j', ([events, columns]) => {
  const facts = { note: { ...SAVED, lacks: ['memo'] }, lacks: ['memo', 'name'], events, deletes: true };
  expect(clearedColumns(...given(facts))).toEqual(columns);
});
