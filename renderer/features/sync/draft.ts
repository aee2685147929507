import type { Dialect } from '../../../shared/dialect.ts';
import { filled } from '../../../shared/filled.ts';
import { capitalized, messageOfIssue } from '../../../shared/messages/message.ts';
import { type FeedName, feedMisfit, feedSchema, LOG_FEEDS } from '../../../shared/settings/feed.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { translated } from '../../ui/translated.ts';
import { t } from './text.ts';

const MIDNIGHT = '0 0 * * *';

const TEXT_FIELDS = [
  'zset',
  'column',
  'slot',
  'overlap',
  'every',
  'fullPassEvery',
  'interval',
  'cron',
  'brokers',
  'topic',
  'group',
  'ca',
  'username',
  'password',
] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

/** An engine's settings as they stand in the form. It holds those of every feed, so that switching loses nothing. */
export interface Draft extends Partial<Record<TextField, string>> {
  feed: FeedName;
  timing: 'midnight' | 'interval' | 'cron';
  deletes: 'false' | 'true' | 'cascade';
  counters: 'none' | 'total' | 'drain';
  onRestart: NonNullable<MappingSettings['onRestart']>;
  tls: boolean;
  mechanism?: string;
}

export type Problems = Partial<Record<string, string>>;

/** The feeds that write this mapping's other side come first. */
export const feedsFor = ({ truth }: MappingSettings, dialect: Dialect = 'mysql'): FeedName[] =>
  truth === 'sql'
    ? [LOG_FEEDS[dialect], 'kafka', 'poll', 'schedule', 'keyspace', 'timestamps']
    : ['keyspace', 'timestamps', 'schedule', LOG_FEEDS[dialect], 'kafka', 'poll'];

export function toDraft(settings: MappingSettings, dialect?: Dialect): Draft {
  const { sync, counters, onRestart = 'park' } = settings;
  const feed = counters
    ? 'schedule'
    : (feedsFor(settings, dialect).find((name) => !feedMisfit(name, settings)) ?? 'schedule');
  const draft: Draft = {
    feed,
    timing: 'midnight',
    deletes: 'false',
    counters: counters ?? 'none',
    onRestart,
    tls: false,
  };
  if (sync?.feed === 'schedule') {
    const timing = sync.every ? 'interval' : sync.cron === MIDNIGHT ? 'midnight' : 'cron';
    return { ...draft, feed: sync.feed, timing, cron: sync.cron, interval: sync.every };
  }
  if (sync?.feed === 'kafka') {
    const { brokers, tls, sasl, ...rest } = sync;
    const ca = typeof tls === 'object' ? tls.ca : undefined;
    return {
      ...draft,
      ...rest,
      ...sasl,
      password: sasl?.password.slice(2, -1),
      brokers: brokers.join(', '),
      tls: !!tls,
      ca,
    };
  }
  const deletes = sync && 'deletes' in sync ? sync.deletes : undefined;
  return { ...draft, ...sync, deletes: deletes === 'cascade' ? deletes : deletes ? 'true' : 'false' };
}

function kafkaOf(
  { brokers, topic, group, tls, ca, username, password, mechanism }: Draft,
  saved?: MappingSettings['sync'],
) {
  // The form shows only `ca`; whatever else the file has under tls stays.
  const block = filled({ ...(saved?.feed === 'kafka' && typeof saved.tls === 'object' && saved.tls), ca });
  const variable = password && `\${${password.replace(/^\$\{(.*)\}$/, '$1')}}`;
  return {
    brokers,
    topic,
    group,
    tls: !tls ? undefined : Object.keys(block).length > 0 ? block : true,
    sasl: username || password ? filled({ mechanism, username, password: variable }) : undefined,
  };
}

function settingsOfFeed(draft: Draft, saved?: MappingSettings['sync']): object {
  const { zset, column, overlap, every, fullPassEvery, timing } = draft;
  const deletes =
    draft.counters === 'none' ? { false: undefined, true: true, cascade: 'cascade' }[draft.deletes] : undefined;
  switch (draft.feed) {
    case 'keyspace':
      return { deletes };
    case 'timestamps':
      return { zset, overlap, every, fullPassEvery, deletes };
    case 'schedule':
      return timing === 'interval' ? { every: draft.interval } : { cron: timing === 'cron' ? draft.cron : MIDNIGHT };
    case 'binlog':
      return {};
    case 'wal':
      return { slot: draft.slot };
    case 'kafka':
      return kafkaOf(draft, saved);
    case 'poll':
      return { column, overlap, every, fullPassEvery };
  }
}

/** The settings that a draft stands for, or what is wrong with each of its fields. */
export function readDraft(
  typed: Draft,
  saved: MappingSettings,
): { settings?: Partial<MappingSettings>; problems: Problems } {
  const draft = { ...typed };
  for (const field of TEXT_FIELDS) draft[field] = draft[field]?.trim();
  const { data: sync, error } = feedSchema.safeParse({
    feed: draft.feed,
    ...filled(settingsOfFeed(draft, saved.sync)),
  });
  const problems: Problems = {};
  for (const { path, message } of error?.issues ?? []) {
    const field = draft.feed === 'schedule' ? draft.timing : path.findLast((step) => typeof step === 'string');
    const isFilled = TEXT_FIELDS.some((name) => name === field && draft[name]);
    problems[String(field)] = isFilled ? translated(capitalized(messageOfIssue({ message }))) : t('setup.required');
  }
  const counters = draft.counters === 'none' ? undefined : draft.counters;
  const onRestart = draft.onRestart === 'park' || counters === 'drain' ? undefined : draft.onRestart;
  return { settings: sync && { sync, counters, onRestart }, problems };
}
