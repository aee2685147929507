import { Group, Text } from '@mantine/core';
import { useState } from 'react';
import type { FirstComparisonState, MappedFinding } from '../../../shared/api/first-comparison.ts';
import { refId } from '../../../shared/findings.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { useCall } from '../../ui/calls.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { usePagedRows } from '../../ui/paged-rows.ts';
import { SplitPane } from '../../ui/SplitPane.tsx';
import { ErrorState, LoadingState, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { RecordName } from '../../ui/Value.tsx';
import { AlignedFields } from '../compare/AlignedFields.tsx';
import compareClasses from '../compare/compare.module.css';
import { useFindingColumns } from '../compare/finding-columns.tsx';
import { useShownDifference } from '../compare/RecordPanel.tsx';
import { RecordStatus } from '../compare/RecordStatus.tsx';
import { refOf } from '../compare/repairs.ts';
import { t as compareText } from '../compare/text.ts';
import classes from './overview.module.css';
import { t } from './text.ts';

const idOf = (finding: MappedFinding) => JSON.stringify([finding.mapping, refId(finding)]);

/** A finding's record beside its row, as read just now. */
function SideBySide({ finding }: { finding: MappedFinding }) {
  const input = { mapping: finding.mapping, ref: refOf(finding) };
  const { data, error, reload } = useCall((signal) => api.firstComparison.record(input, { signal }), [idOf(finding)]);
  const body = useShownDifference(data);
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (!data) return <LoadingState />;
  return (
    <section className={compareClasses.record} aria-label={compareText('record.label')}>
      <Group gap="xs" px="md" py={6} wrap="nowrap">
        <Text className="clip" fw={600}>
          <RecordName name={data.label} member={data.memberLabel} />
        </Text>
        <Text fz="xs" flex="none">
          {data.hasKey || data.hasRow ? <RecordStatus record={data} /> : compareText('record.neither')}
        </Text>
      </Group>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it */}
      <div ref={body} className={compareClasses.recordBody} tabIndex={0}>
        {data.reason && <Note mx="md">{translated(data.reason)}</Note>}
        <AlignedFields record={data} />
      </div>
    </section>
  );
}

/** The drift of every suggested mapping, and the chosen record beside its row. */
export function StaleKeys({ state: { startedAt, revision } }: { state: FirstComparisonState }) {
  const findings = usePagedRows(
    (page, signal) => api.firstComparison.findings({ page }, { signal }),
    [startedAt],
    revision,
  );
  const { ref, columns } = useFindingColumns();
  const [picked, pick] = useState<MappedFinding>();
  const chosen = picked ?? findings.at(0);
  return (
    <div className={classes.findings}>
      <SplitPane id="first-comparison" initial={64}>
        <div className="fill" ref={ref}>
          <DataTable<MappedFinding>
            name="stale-keys"
            label={t('first.list')}
            columns={columns}
            rows={findings}
            rowId={idOf}
            activeId={chosen ? idOf(chosen) : null}
            onActivate={pick}
            onOpen={(finding) => navigate('keys', refOf(finding))}
          />
        </div>
        {chosen && <SideBySide finding={chosen} />}
      </SplitPane>
    </div>
  );
}
