import type { Shown } from '../../../shared/findings.ts';
import type { Moment } from '../../../shared/watch.ts';
import { SideName } from '../../ui/marks.tsx';
import { Value } from '../../ui/Value.tsx';
import { Clock } from '../activity/Clock.tsx';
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
export function Timeline({ moments }: { moments: Moment[] }) {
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
