import { Box, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { isDrift, type RecordView, refId, type Shown } from '../../../shared/findings.ts';
import { healingOf, type Moment, type Verdict } from '../../../shared/watch.ts';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { formatDuration, formatList, formatTime } from '../../ui/format.ts';
import { SideName } from '../../ui/marks.tsx';
import { ErrorNote, Hint } from '../../ui/states.tsx';
import { Value } from '../../ui/Value.tsx';
import { Clock } from '../activity/marks.tsx';
import { refOf } from '../compare/repairs.ts';
import { useMappings } from '../mappings/store.ts';
import { isOn, useWatch, useWatchPulse } from './store.ts';
import { t } from './text.ts';
import classes from './watch.module.css';

/** The log may leave a value out. */
const Logged = ({ value }: { value?: Shown }) =>
  value === undefined ? t('card.unknownValue') : <Value value={value} wrap />;

function MomentText({ moment }: { moment: Moment }) {
  if (moment.side === 'sql') {
    return (
      <>
        {moment.kind.toUpperCase()}
        {moment.related && ` ${moment.related.table} ${moment.related.row}`}
        {moment.changes.map(({ column, before, after }) => (
          <span key={column} className={classes.part}>
            {column} <Logged value={before} /> → <Logged value={after} />
          </span>
        ))}
      </>
    );
  }
  return (
    <>
      {moment.event}
      {!!moment.readBack?.length && ` · ${t('card.readBack')}`}
      {moment.readBack?.map(({ field, value }) => (
        <span key={field} className={classes.part}>
          {field} <Value value={value} wrap />
        </span>
      ))}
    </>
  );
}

/** One record's events from both stores, on one axis. */
function Timeline({ moments }: { moments: Moment[] }) {
  return (
    <table className={classes.timeline} aria-label={t('card.timeline')}>
      <tbody>
        {moments.map((moment, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: events have no id, and their lines hold no state
          <tr key={place} data-decisive={moment.decisive || undefined}>
            <td>
              <Clock at={moment.at} />
            </td>
            <td>
              <SideName side={moment.side} />
            </td>
            <td className="mono">
              <MomentText moment={moment} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Statement({ basis, children }: { basis: 'observed' | 'inferred'; children: ReactNode }) {
  return (
    <Group gap={10} wrap="nowrap" align="baseline">
      <Box flex={1} miw={0}>
        {children}
      </Box>
      <Box component="span" fz={11} c="dimmed">
        {t(`card.${basis}`)}
      </Box>
    </Group>
  );
}

function Reasons({ verdict, record }: { verdict: Verdict; record: RecordView }) {
  const { cause, doubt, possible = [], since } = verdict;
  const healing = healingOf(record.ttlMs, useMappings()[record.mapping]?.truth);
  const names = possible.map((other) => t(`causes.${other}.name`).toLowerCase());
  return (
    <>
      <Text fw={600}>{t('card.why', { title: t(`causes.${cause}.title`) })}</Text>
      <Statement basis="inferred">
        {doubt ? t(`doubts.${doubt}`) : t(`causes.${cause}.sentence`)}
        {names.length > 0 && ` ${t('card.possible', { causes: formatList(names) })}`}
      </Statement>
      {(since || healing) && (
        <Statement basis="inferred">
          {since && `${t('card.since', { time: formatTime(since), duration: formatDuration(Date.now() - since) })} `}
          {healing && t(`healing.${healing}`, { ttl: formatDuration(record.ttlMs ?? 0) })}
        </Statement>
      )}
    </>
  );
}

/** Why a record is stale, with what was heard about it. */
export function WhyCard({ record }: { record: RecordView }) {
  const { mapping, status, member } = record;
  const state = useWatch(mapping);
  const { data, error, reload } = useCall(
    state ? (signal) => api.watch.explain({ mapping, ref: refOf(record) }, { signal }) : null,
    [mapping, refId(record)],
    useWatchPulse(mapping),
  );
  if (error) return <ErrorNote m="md" error={error} onRetry={reload} />;
  const stale = isDrift(status);
  const verdict = stale ? data?.verdict : undefined;
  const timeline = data?.timeline ?? [];
  if ((state && !data) || (!stale && timeline.length === 0)) return null;
  const waitsFor = !isOn(state) ? 'off' : data?.staleBefore ? 'before' : 'pending';

  return (
    <Stack
      component="section"
      className="card"
      gap={6}
      mx="md"
      my="sm"
      bg="var(--kr-bg)"
      aria-label={t(stale ? 'card.label' : 'card.timeline')}
    >
      {verdict && <Reasons verdict={verdict} record={record} />}
      {!verdict && stale && <Text fw={600}>{t('card.ask')}</Text>}
      {!verdict && stale && <Text c="dimmed">{t(`card.${waitsFor}`)}</Text>}
      {timeline.length > 0 && (
        <div>
          <Statement basis="observed">
            <b className={classes.lead}>{t('card.timeline')}</b>
          </Statement>
          <Timeline moments={timeline} />
        </div>
      )}
      {member !== undefined && timeline.some(({ side }) => side === 'redis') && <Hint>{t('card.sharedKey')}</Hint>}
      {verdict && (
        <Text c="dimmed">
          {verdict.cause !== 'unknown' && <b className={classes.lead}>{t('card.fix')} </b>}
          {t(`causes.${verdict.cause}.fix`)}
        </Text>
      )}
    </Stack>
  );
}
