import { Cron } from 'croner';
import { z } from 'zod';
import { durationSchema, positiveDurationSchema } from '../duration.ts';
import { type Message, msg, zodMsg } from '../messages/message.ts';
import { choice } from './choice.ts';
import { kafkaFeedSchema } from './kafka.ts';

const FEED_NAMES = ['keyspace', 'timestamps', 'schedule', 'binlog', 'wal', 'kafka', 'poll'] as const;
export type FeedName = (typeof FEED_NAMES)[number];

/** The side that each feed reads from. A schedule serves either. */
export const FEED_TRUTH: Record<FeedName, 'redis' | 'sql' | undefined> = {
  keyspace: 'redis',
  timestamps: 'redis',
  schedule: undefined,
  binlog: 'sql',
  wal: 'sql',
  kafka: 'sql',
  poll: 'sql',
};

/** The feed that follows each database's own log. */
export const LOG_FEEDS = { mysql: 'binlog', postgres: 'wal' } as const;

export const DEFAULT_OVERLAP = '3s';
export const DEFAULT_POLL_EVERY = '1s';
export const DEFAULT_FULL_PASS_EVERY = '10m';

function isCron(text: string): boolean {
  try {
    // Croner would take text with a colon for a single date.
    return !text.includes(':') && new Cron(text).nextRun() !== null;
  } catch {
    return false;
  }
}

const deletes = z
  .union([z.boolean(), choice(['cascade'])], zodMsg('settings.badDeletes'))
  .optional()
  .describe('Whether an explicit removal in Redis removes SQL data; false by default');

const polling = {
  overlap: durationSchema.optional().describe('How far back each poll reads again, for late writes; 3s by default'),
  every: positiveDurationSchema.optional().describe('Time between polls; 1s by default'),
};

const fullPassEvery = positiveDurationSchema
  .optional()
  .describe('Time between the full passes that find what polling cannot; 10m by default');

const CRON_HINT = zodMsg('settings.mustBeCron');

const schedule = z
  .strictObject({
    feed: z.literal('schedule'),
    cron: z.string(CRON_HINT).refine(isCron, CRON_HINT).optional().describe("When to run, in the mapping's time zone"),
    every: positiveDurationSchema.optional().describe('Time between runs'),
  })
  .refine(({ cron, every }) => (cron === undefined) !== (every === undefined), {
    path: ['cron'],
    error: zodMsg('settings.needsCronOrEvery'),
  });

const feeds = z.discriminatedUnion(
  'feed',
  [
    z.strictObject({ feed: z.literal('keyspace'), deletes }),
    z.strictObject({
      feed: z.literal('timestamps'),
      zset: z.string().min(1).describe('A sorted set scored by update time'),
      ...polling,
      fullPassEvery,
      deletes,
    }),
    schedule,
    z.strictObject({ feed: z.literal('binlog') }),
    z.strictObject({
      feed: z.literal('wal'),
      slot: z
        .string()
        .regex(/^[a-z\d_]{1,63}$/, zodMsg('wal.slotName'))
        .optional()
        .describe(
          'A lasting replication slot, which keeps the log while the engine is stopped; a temporary one by default',
        ),
    }),
    kafkaFeedSchema,
    z.strictObject({
      feed: z.literal('poll'),
      column: z.string().min(1).describe('A column that grows, such as updated_at'),
      ...polling,
      fullPassEvery,
    }),
  ],
  zodMsg('settings.mustNameFeed', { feedNames: FEED_NAMES.join(', ') }),
);

const namesFeed = z.looseObject({ feed: z.string() });

export const feedSchema = z.preprocess((value) => {
  const { data } = namesFeed.safeParse(value);
  return data ? { ...data, feed: data.feed.trim().toLowerCase() } : value;
}, feeds);

export type FeedSettings = z.infer<typeof feeds>;
export type SettingsOf<Name extends FeedName> = Extract<FeedSettings, { feed: Name }>;

interface FeedHost {
  truth?: 'redis' | 'sql';
  layout?: string;
  counters?: string;
  query?: string;
}

/** Why a mapping with these settings cannot use a feed, or undefined if it can. */
export function feedMisfit(feed: FeedName, { truth, layout, counters, query }: FeedHost): Message | undefined {
  const needed = FEED_TRUTH[feed];
  if (!truth) return msg('settings.feedNeedsTruth', { feed, needed: needed ?? msg('settings.redisOrSql') });
  if (needed && needed !== truth) return msg('settings.feedNeedsOtherTruth', { feed, needed });
  if (feed === 'keyspace' && (layout === 'hash-field' || layout === 'zset-member')) {
    return msg('settings.feedKeyspaceCannotFollow', { layout });
  }
  if (query && feed !== 'schedule') return msg('settings.queryNeedsSchedule');
  if (counters === 'drain' && feed !== 'schedule') return msg('settings.drainNeedsSchedule');
  return undefined;
}

/** Why a mapping's `sync` block does not fit its other settings, or undefined if it does. */
export function syncMisfit(mapping: FeedHost & { sync?: FeedSettings }): Message | undefined {
  const { sync } = mapping;
  if (!sync) return undefined;
  if (mapping.counters && 'deletes' in sync && sync.deletes) return msg('settings.deletesWithCounters');
  return feedMisfit(sync.feed, mapping);
}
