import { catalogue } from '../../ui/catalogue.ts';

export const t = catalogue('profile', {
  start: 'Start profiling',
  stop: 'Stop',
  length: 'How long to profile',
  cost: 'While MONITOR is on, Redis copies every command and value to Keyrow. A busy server can lose half its throughput.',
  running: 'MONITOR is on until {{time}} · {{commands, number}} commands',
  done: '{{commands, number}} commands in {{length}}, until {{time}}',
  on: 'MONITOR',
  idle: 'See what each client sends',
  idleAdvice: 'Start the profiler while your application is at work. It lists commands by client and looks for races.',
  silent: 'No commands so far',
  clients: 'Clients',
  everyClient: 'All clients',
  count: 'Commands',
  mostly: 'Mostly',
  steps: 'Latest commands',
  aborted: 'nothing ran',
  unjudged: 'Clients on a Unix socket cannot be told apart, so {{count, number}} of their commands were not checked.',
  races: {
    idle: 'Find races in your application',
    idleAdvice:
      'Start the profiler while your application is at work. Keyrow looks for commands that belong together but that another client can come between.',
    none: 'No race was seen',
    noneAdvice: 'That covers only the code that ran while the profiler was on.',
    happened: 'Happened',
    happenedAdvice: 'The harmful order was seen on the server.',
    could: 'Could happen',
    couldAdvice:
      'The sequence is unguarded, but nothing was seen to go wrong. It is inferred from commands alone, without their replies.',
    times_one: 'Happened once',
    times_other: 'Happened {{count, number}} times',
    seen_one: 'Seen once',
    seen_other: 'Seen {{count, number}} times',
    evidence: 'Evidence',
    other: 'another client',
    fix: 'Use instead',
    lostUpdate: {
      title: 'Lost update',
      body: 'A client reads a number and writes back a new one. A write by another client in between is overwritten.',
    },
    peekThenPop: {
      title: 'Peek, then pop',
      body: 'A client looks at the first member and then removes one. In between, another client can take it: both work on the same member, or one is dropped.',
    },
    checkThenSet: {
      title: 'Check, then set',
      body: 'A client checks for a key and then sets it. Two clients can both find it absent, and both go ahead.',
    },
    setThenExpire: {
      title: 'SETNX, then EXPIRE',
      body: 'The key is taken in one command and given its expiry in another. If the client dies in between, it stays for ever.',
    },
    earlyExpire: {
      title: 'EXPIRE before the key exists',
      body: 'EXPIRE does nothing on an absent key, so the write that follows leaves it without a TTL.',
    },
    chatty: {
      title: 'One round trip per key',
      body: 'A hundred or more of the same command in a row, which by their timing each waited for the last reply. Send them in one pipeline.',
    },
  },
  lab: {
    scenario: 'Scenario',
    scenarios: { pop: 'First score, then pop', count: 'Count a visitor' },
    about: {
      pop: 'Each worker reads the lowest score of a sorted set and then pops. A result is wrong if the score was that of another member.',
      count:
        'Each worker reads a count, adds one and writes it back. A visit is wrong if it is missing from the total.',
    },
    workers: 'Workers',
    operations: 'Operations',
    run: 'Run the race',
    results: 'Results',
    strategy: 'Strategy',
    wrong: 'Wrong results',
    trips: 'Round trips per operation',
    speed: 'Operations per second',
    strategies: {
      unguarded: 'Unguarded',
      lock: 'Under a lock',
      transaction: 'MULTI/EXEC',
      lua: 'Lua',
      atomic: 'One command',
    },
    how: {
      pop: {
        unguarded: 'ZRANGE, ZPOPMIN',
        lock: 'SET NX PX, both, release',
        transaction: 'both in one transaction',
        lua: 'both in one script',
        atomic: 'ZPOPMIN',
      },
      count: {
        unguarded: 'HGET, HSET',
        lock: 'SET NX PX, both, release',
        transaction: 'WATCH, and retry',
        lua: 'both in one script',
        atomic: 'HINCRBY',
      },
    },
    measured:
      "Measured just now on the demo's Redis, with a connection for each worker. Over a network, round trips cost far more.",
    demoOnly: 'The race lab runs only in the demo',
    demoOnlyAdvice:
      'It loads a server on purpose, so it keeps away from yours. Close this workspace and choose "Try the demo".',
  },
});
