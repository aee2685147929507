import { Cron } from 'croner';
import { IANAZone } from 'luxon';
import { durationMs } from '../../../../shared/duration.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { SettingsOf } from '../../../../shared/settings/feed.ts';
import type { Zone } from '../../../model/mapping/zone.ts';
import { checkJoinIndexes } from '../../../pipeline/changes/checks.ts';
import type { Feed } from '../feed.ts';
import { pause } from '../waiting.ts';

/** Timers stand still while a machine sleeps, so a long wait is made of short ones that look at the clock. */
const LONGEST_WAIT_MS = 10_000;

/** When the run after the one that started at `last` is due, in epoch milliseconds. */
export function nextRun({ cron, every = '' }: SettingsOf<'schedule'>, zone: Zone, last: number): number {
  if (cron === undefined) return last + durationMs(every);
  const where = IANAZone.isValidZone(zone.name)
    ? { timezone: zone.name }
    : { utcOffset: zone.offsetAt(last / 1000) / 60 };
  return new Cron(cron, where).nextRun(new Date(last))?.getTime() ?? Number.MAX_SAFE_INTEGER;
}

/** A full pass at each start, which makes up for any run that was missed, and then whenever one is due. */
const schedule: Feed<'schedule', { ranAt: number }> = {
  name: 'schedule',
  check: ({ bound }) => checkJoinIndexes(bound.table.sql, bound.mapping),
  describe: () => msg('sync.lastRunDone'),

  async follow({ bound, settings, once, signal, sink }) {
    sink.opened({ resumed: false });
    while (!signal.aborted) {
      const ranAt = Date.now();
      const due = nextRun(settings, bound.mapping.zone, ranAt);
      sink.due(due);
      sink.reached({ ranAt });
      sink.caughtUp();
      await sink.written();
      while (!signal.aborted && (once || Date.now() < due)) {
        await pause(once ? LONGEST_WAIT_MS : Math.min(LONGEST_WAIT_MS, due - Date.now()), signal);
      }
      if (!signal.aborted) sink.missed(msg('sync.scheduledRun'));
    }
  },
};

export default schedule;
