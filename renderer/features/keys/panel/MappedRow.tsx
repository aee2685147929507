import { useEffect, useMemo, useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import { api } from '../../../api/client.ts';
import { useCall } from '../../../ui/calls.ts';
import { ErrorNote, Note } from '../../../ui/states.tsx';
import { RecordPanel } from '../../compare/RecordPanel.tsx';
import { useOpenWorkspace } from '../../workspace/store.ts';
import classes from '../keys.module.css';
import { t } from '../text.ts';

const OVERDUE_MS = 1500;

interface Props {
  name: Bytes;
  member?: Bytes;
  revision: unknown;
}

/** The row of a mapped key, or of its picked field or member. Nothing for a key that no mapping names. */
export function MappedRow({ name: key, member, revision }: Props) {
  const { mappings, sql } = useOpenWorkspace();
  const mapped = sql !== undefined && Object.keys(mappings).length > 0;
  // A read is left to end before the next begins, or a slow server would never be heard from.
  const [asked, setAsked] = useState(revision);
  const records = useCall(
    mapped ? (signal) => api.compare.atKey({ key, member }, { signal }) : null,
    [key, mappings],
    useMemo(() => [asked, member], [asked, member]),
  );
  useEffect(() => void (records.loading || setAsked(revision)), [records.loading, revision]);
  const [isOverdue, setOverdue] = useState(false);
  useEffect(() => {
    setOverdue(false);
    const timer = records.loading ? setTimeout(() => setOverdue(true), OVERDUE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [records.loading]);

  if (records.error)
    return <ErrorNote m="sm" title={t('panel.rowFailed')} error={records.error} onRetry={records.reload} />;
  if (isOverdue) {
    return (
      <div className={classes.mappedRow} role="status">
        <Note m="sm" tone="warn">
          {t('panel.rowOverdue')}
        </Note>
      </div>
    );
  }
  return records.data?.map((record) => (
    <div key={record.mapping} className={classes.mappedRow}>
      <RecordPanel record={record} onChanged={records.reload} />
    </div>
  ));
}
