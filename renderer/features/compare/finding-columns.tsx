import { Group, Text } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { useMemo } from 'react';
import { type Finding, leadField } from '../../../shared/findings.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import type { Column } from '../../ui/DataTable.tsx';
import { formatTtl } from '../../ui/format.ts';
import { SideName, StatusMark } from '../../ui/marks.tsx';
import { translated } from '../../ui/translated.ts';
import { Placeholder, RecordName, Value } from '../../ui/Value.tsx';
import { t } from './text.ts';

/** A narrower list has no TTL, and only a symbol for the status. */
const ROOMY_WIDTH = 600;

function findingColumns(column: string | undefined, roomy: boolean): Column<Finding>[] {
  const lead = (finding: Finding) => leadField(finding, column);

  /** A related column goes by its path in the record, without the items' ids, for which there is no room. */
  function fieldName(finding: Finding) {
    const { field = '', column, problem } = lead(finding) ?? {};
    return ((problem || column?.includes('.')) && field.replace(/\[.*?\]/g, '')) || column;
  }

  function value(finding: Finding, side: Side) {
    const field = lead(finding);
    if (field?.problem === 'extra' && side === 'sql') return <Placeholder>{t('noRow')}</Placeholder>;
    if (field?.problem === 'missing' && side === 'redis') return <Placeholder>{t('noItem')}</Placeholder>;
    if (field?.problem === 'order') return <Placeholder>{t('place', { place: String(field[side]) })}</Placeholder>;
    if (field) return <Value value={field[side]} against={field[side === 'redis' ? 'sql' : 'redis']} lead={6} />;
    if (finding.status === 'onlyRedis' && side === 'sql') return <Placeholder>{t('noRow')}</Placeholder>;
    if (finding.status === 'onlySql' && side === 'redis') return <Placeholder>{t('noKey')}</Placeholder>;
    if (finding.status !== 'unreadable' || side === 'sql') return null;
    return (
      <Text span c="dimmed" title={translated(finding.reason)} data-two-cells>
        {translated(finding.reason)}
      </Text>
    );
  }

  const ttl: Column<Finding> = {
    id: 'ttl',
    header: t('columns.ttl'),
    width: 68,
    align: 'right',
    cell: ({ ttlMs }) => (
      <Text span c="dimmed">
        {formatTtl(ttlMs)}
      </Text>
    ),
  };

  return [
    {
      id: 'status',
      header: t('columns.status'),
      width: roomy ? 122 : 52,
      cell: ({ status }) => <StatusMark status={status} symbolOnly={!roomy} />,
    },
    {
      id: 'key',
      header: t('columns.key'),
      width: '1.7fr',
      cell: ({ label, memberLabel, fields }) => (
        <span data-two-cells={fields.length === 0 || undefined}>
          <RecordName name={label} member={memberLabel} />
        </span>
      ),
    },
    {
      id: 'field',
      header: t('columns.field'),
      width: '1.2fr',
      cell: (finding) =>
        finding.fields.length > 0 && (
          <Group gap={2} wrap="nowrap" title={finding.fields.map((field) => field.column).join(', ')}>
            <span className="clip">
              <Value value={fieldName(finding)} />
            </span>
            {finding.fields.length > 1 && <Text span c="dimmed" fz="xs">{` +${finding.fields.length - 1}`}</Text>}
          </Group>
        ),
    },
    { id: 'redis', header: <SideName side="redis" />, cell: (finding) => value(finding, 'redis') },
    { id: 'sql', header: <SideName side="sql" />, cell: (finding) => value(finding, 'sql') },
    ...(roomy ? [ttl] : []),
  ];
}

/** The columns that fit the element which is given `ref`. `column` is the one being filtered by, whose values are shown. */
export function useFindingColumns(column?: string) {
  const { ref, width } = useElementSize<HTMLDivElement>();
  const roomy = width >= ROOMY_WIDTH;
  return { ref, columns: useMemo(() => findingColumns(column, roomy), [column, roomy]) };
}
