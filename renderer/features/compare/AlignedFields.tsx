import { Text, VisuallyHidden } from '@mantine/core';
import { type RecordView, refId } from '../../../shared/findings.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import fields from '../../ui/fields.module.css';
import { SideName, sideName } from '../../ui/marks.tsx';
import classes from './compare.module.css';
import { FieldRow } from './FieldRow.tsx';
import { RelatedRows } from './RelatedRows.tsx';
import { t } from './text.ts';

/** A record beside its row, a field to a line. */
export function AlignedFields({ record, truth }: { record: RecordView; truth?: Side }) {
  if (record.fields.length + record.related.length === 0) return null;
  const heading = (side: Side, lacks: string | false) => (
    <th>
      <SideName side={side}>{side === truth ? `${sideName(side)} · ${t('record.truth')}` : undefined}</SideName>
      {lacks && <Text span inherit fs="italic">{` · ${lacks}`}</Text>}
    </th>
  );
  return (
    <table className={`${fields.fields} ${classes.aligned}`}>
      <thead>
        <tr>
          <th className={classes.fieldHeading}>{t('columns.field')}</th>
          {heading('redis', !record.hasKey && t('noKey'))}
          <th style={{ width: 26 }}>
            <VisuallyHidden>{t('columns.verdict')}</VisuallyHidden>
          </th>
          {heading('sql', !record.hasRow && t('noRow'))}
        </tr>
      </thead>
      <tbody>
        {record.fields.map((line) => (
          <FieldRow key={JSON.stringify([line.field, line.column])} line={line} record={record} />
        ))}
        <RelatedRows key={refId(record)} related={record.related} record={record} depth={0} />
      </tbody>
    </table>
  );
}
