import { useMemo } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import { api } from '../../../api/client.ts';
import { useCall } from '../../../ui/calls.ts';
import { ErrorNote } from '../../../ui/states.tsx';
import { RecordPanel } from '../../compare/RecordPanel.tsx';
import { useOpenWorkspace } from '../../workspace/store.ts';
import classes from '../keys.module.css';
import { t } from '../text.ts';

interface Props {
  name: Bytes;
  member?: Bytes;
  revision: unknown;
}

/** The row of a mapped key, or of its picked field or member. Nothing for a key that no mapping names. */
export function MappedRow({ name: key, member, revision }: Props) {
  const { mappings, sql } = useOpenWorkspace();
  const mapped = sql !== undefined && Object.keys(mappings).length > 0;
  const records = useCall(
    mapped ? (signal) => api.compare.atKey({ key, member }, { signal }) : null,
    [key, mappings],
    useMemo(() => [revision, member], [revision, member]),
  );
  if (records.error)
    return <ErrorNote m="sm" title={t('panel.rowFailed')} error={records.error} onRetry={records.reload} />;
  return records.data?.map((record) => (
    <div key={record.mapping} className={classes.mappedRow}>
      <RecordPanel record={record} onChanged={records.reload} />
    </div>
  ));
}
