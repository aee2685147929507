import { Box, VisuallyHidden } from '@mantine/core';
import { Equal, EqualApproximately, EqualNot } from 'lucide-react';
import type { AlignedField, RecordView } from '../../../shared/findings.ts';
import { Placeholder, Value } from '../../ui/Value.tsx';
import classes from './compare.module.css';
import { t } from './text.ts';

const SIGNS = {
  same: <Equal size={13} color="var(--kr-dim)" />,
  alike: <EqualApproximately size={13} color="var(--kr-ok)" />,
  different: <EqualNot size={13} color="var(--kr-warn)" strokeWidth={2.5} />,
  uncompared: null,
};

const MOST_INSIDE = 50;
/** A document whose differences are listed below it needs only its start shown. */
const DOCUMENT_START = 80;
const LONGEST_TITLE = 1000;

export const indent = (depth: number) => ({ paddingLeft: depth * 10 });

export function Sign({ verdict }: Pick<AlignedField, 'verdict'>) {
  return (
    <>
      {SIGNS[verdict]}
      <VisuallyHidden>{t(`record.verdicts.${verdict}`)}</VisuallyHidden>
    </>
  );
}

function InnerDifferences({ places }: { places: NonNullable<AlignedField['inside']> }) {
  return (
    <>
      {places.slice(0, MOST_INSIDE).map(({ path, redis, sql }) => (
        <tr key={path} data-verdict="different">
          <td>
            <Box className="nested" ml={3}>
              <Value value={path || '$'} wrap />
            </Box>
          </td>
          <td>
            <Value value={redis} against={sql} wrap />
          </td>
          <td className={classes.sign}>{SIGNS.different}</td>
          <td>
            <Value value={sql} against={redis} wrap />
          </td>
        </tr>
      ))}
      {places.length > MOST_INSIDE && (
        <tr data-verdict="different">
          <td colSpan={4}>
            <Placeholder>{t('record.moreInside', { count: places.length - MOST_INSIDE })}</Placeholder>
          </td>
        </tr>
      )}
    </>
  );
}

/** Beside a difference, other values are cut to a few lines, so that they do not push it out of view. */
function Brief({ value }: { value: AlignedField['redis'] }) {
  return (
    <span className={classes.brief} title={value?.slice(0, LONGEST_TITLE)}>
      <Value value={value} wrap />
    </span>
  );
}

interface Props {
  line: AlignedField;
  /** The record, or the item of it, that has the field. */
  record: Pick<RecordView, 'status' | 'hasKey' | 'hasRow'>;
  depth?: number;
}

export function FieldRow({ line, record, depth = 0 }: Props) {
  const { field, column, verdict, rule, inside = [] } = line;
  const marked = verdict === 'different' && inside.length === 0;
  const limit = inside.length > 0 ? DOCUMENT_START : undefined;
  const remark = verdict === 'different' ? line.declaredType : rule && t(`record.rules.${rule}`);
  const name = field || column;
  const brief = verdict !== 'different' && record.status === 'different';
  const unread = record.status === 'unreadable' && line.redis === undefined;
  const show = (value: AlignedField['redis'], other: AlignedField['redis']) =>
    brief ? <Brief value={value} /> : <Value value={value} against={marked ? other : null} limit={limit} wrap />;
  return (
    <>
      <tr data-verdict={verdict === 'uncompared' && !(record.hasKey && record.hasRow) ? undefined : verdict}>
        <th scope="row">
          <div style={indent(depth)}>
            <Value value={name} wrap />
          </div>
          {column && column !== name && (
            <div className={classes.column} style={indent(depth)}>
              {column}
            </div>
          )}
        </th>
        <td>
          {record.hasKey && !unread && show(line.redis, line.sql)}{' '}
          {line.redisAsTime && <span className={classes.remark}>{line.redisAsTime}</span>}
        </td>
        <td className={classes.sign} title={t(`record.verdicts.${verdict}`)}>
          <Sign verdict={verdict} />
        </td>
        <td>
          {record.hasRow && line.sql === undefined && <Placeholder>{t('record.notCompared')}</Placeholder>}
          {line.sql !== undefined && show(line.sql, line.redis)}{' '}
          {remark && <span className={classes.remark}>{remark}</span>}
        </td>
      </tr>
      <InnerDifferences places={inside} />
    </>
  );
}
