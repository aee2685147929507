import { catalogue } from '../../ui/catalogue.ts';

export const t = catalogue('recipe', {
  list: 'Recipes',
  tryIt: 'Try it on {{server}}',
  after: 'Redis now holds',
  failed: 'Redis answered with an error.',
  code: 'Use it in your application',
  language: 'Client library',
  ioredis: 'ioredis',
  spring: 'Spring',
  copy: 'Copy the code',
  inputs: {
    key: 'Key',
    token: 'Token',
    lifetime: 'Expires after',
    member: 'Member',
    score: 'Score',
    zset: 'Sorted set',
    field: 'Field',
    value: 'Value',
    prefix: 'Key prefix',
    visitor: 'Visitor',
    kind: 'Visitor type',
    timezone: 'Time zone',
    keep: 'Keep the day for',
  },
  lock: {
    name: 'Lock',
    about:
      'SET NX PX takes the lock and gives it an expiry in one step. The release checks the token first, so a holder whose lock has lapsed cannot free the next one. A lock can lapse during the work, or be lost in a failover: do not let it be the only guard on money.',
  },
  once: {
    name: 'De-duplication',
    about:
      'Exactly one caller gets to set the key, and the mark removes itself. Use it for a message that may be delivered twice, or a button that may be pressed twice.',
  },
  pop: {
    name: 'Pop with score',
    about:
      'Reading the first member and then removing it lets two workers take the same job. ZPOPMIN does both at once; before Redis 5, MULTI/EXEC does.',
  },
  stamped: {
    name: 'Stamped write',
    about:
      'Writes a hash and stamps it in a sorted set in one step, for the timestamps feed. Stamps only grow, even if the clock steps back, and a delete leaves its stamp behind so that the row can follow.',
  },
  visits: {
    name: 'Daily counter',
    about:
      'Counts each visitor once a day, by type and in total, for the scheduled counter flush. The "first visit today" marker lapses at midnight. The counter outlives its day, so it cannot expire while it is being saved.',
  },
  steps: {
    acquire: { act: 'Acquire', done: 'This token now holds the lock.', declined: 'The lock is held already.' },
    release: {
      act: 'Release',
      done: 'The lock is free.',
      declined: 'This token does not hold the lock, so nothing was removed.',
    },
    claim: { act: 'Claim', done: 'First time: do the work.', declined: 'Seen already: skip it.' },
    add: { act: 'Add the member', done: 'Added.', declined: 'It was there already, and now has this score.' },
    pop: { act: 'Pop with ZPOPMIN', done: 'Took the first member.', declined: 'The set is empty.' },
    popInTransaction: { act: 'Pop in MULTI/EXEC', done: 'Took the first member.', declined: 'The set is empty.' },
    insert: { act: 'Insert', done: 'Written and stamped.', declined: 'The record exists, so nothing was written.' },
    update: {
      act: 'Update',
      done: 'Written and stamped.',
      declined: 'There is no such record, so nothing was written.',
    },
    delete: { act: 'Delete', done: 'Removed and stamped.', declined: 'Nothing was removed.' },
    visit: {
      act: 'Count a visit',
      done: 'First visit today: counted.',
      declined: 'This visitor was already counted today.',
    },
  },
});
