import { expect, test } from 'vitest';
import { STOPPED, transition } from './lifecycle.ts';

const release = { cause: 'firstPass' };
const EVENTS = {
  start: { type: 'start' },
  release: { type: 'start', release },
  catchingUp: { type: 'catchingUp' },
  caughtUp: { type: 'caughtUp', lagMs: 0 },
  lags: { type: 'lag', lagMs: 5001 },
  keepsUp: { type: 'lag', lagMs: 5000 },
  trouble: { type: 'trouble', reason: 'away' },
  failed: { type: 'failed', reason: 'away' },
  releaseUsed: { type: 'releaseUsed' },
  held: { type: 'held', hold: { cause: 'firstPass', reason: 'why', count: 1 } },
  standby: { type: 'standby' },
  reshaped: { type: 'reshaped' },
  redisReset: { type: 'redisReset' },
  stopped: { type: 'stopped' },
};

const after = (events: string) => events.split(' ').reduce((now, name) => transition(now, EVENTS[name]), STOPPED);

test.for([
  ['caughtUp', 'stopped'],
  ['start lags', 'starting'],
  ['start caughtUp lags', 'behind'],
  ['start caughtUp lags keepsUp', 'live'],
  ['start caughtUp start', 'live'],
  ['start caughtUp trouble lags', 'retrying'],
  ['start held catchingUp', 'held'],
  ['start held caughtUp', 'live'],
  ['start held start', 'starting'],
  ['start standby catchingUp', 'starting'],
])('after %s an engine is %s', ([events, state]) => {
  expect(after(events).state).toBe(state);
});

test.for(['release catchingUp', 'start held release', 'release trouble failed reshaped', 'release start'])(
  'a release stands after %s',
  (events) => expect(after(events).release).toBe(release),
);

test.for([
  ...['releaseUsed', 'caughtUp', 'held', 'standby', 'redisReset', 'stopped start'].map((end) => `release ${end}`),
  ...['start', 'start caughtUp', 'start standby', 'start failed'].map((running) => `${running} release`),
])('no release stands after %s', (events) => expect(after(events).release).toBeUndefined());

test('failures count until the engine catches up', () => {
  expect(after('start failed catchingUp failed').failures).toBe(2);
  expect(after('start failed caughtUp')).toMatchObject({ failures: 0, hasBeenLive: true });
});
