import { CircleDashed } from 'lucide-react';
import type { RecordView } from '../../../shared/findings.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { Mark, StatusMark } from '../../ui/marks.tsx';
import { t } from './text.ts';

/** A row without a key is drift only where every row should have one. */
export const mayLackKey = ({ hasKey, hasRow, status }: RecordView, settings?: MappingSettings): boolean =>
  hasRow && !hasKey && status !== 'unreadable' && settings?.coverage !== 'full';

export function RecordStatus({ record, settings }: { record: RecordView; settings?: MappingSettings }) {
  if (!mayLackKey(record, settings)) return <StatusMark status={record.status} />;
  return (
    <Mark icon={CircleDashed} tone="dim">
      {t('record.notCached')}
    </Mark>
  );
}
