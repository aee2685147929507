import { Group, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Eye, SearchX } from 'lucide-react';
import { refId } from '../../../shared/findings.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { EmptyState, ErrorState, LoadingState, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { RecordName } from '../../ui/Value.tsx';
import { AlignedFields } from '../compare/AlignedFields.tsx';
import { RecordStatus } from '../compare/RecordStatus.tsx';
import { t } from './text.ts';

const MOST_SKIPPED = 5;

/** Real records under the settings being typed. Without `settings`, `begun` says that they are wrong, not missing. */
export function Preview({ settings, begun }: { settings?: MappingSettings; begun: boolean }) {
  const [settled] = useDebouncedValue(JSON.stringify(settings), 300);
  const { data, error, reload } = useCall(
    settings && settled ? (signal) => api.mappings.preview(settings, { signal }) : null,
    [settled],
  );

  if (!settings && begun) return <EmptyState icon={Eye} title={t('preview.invalid')} />;
  if (!settings) return <EmptyState icon={Eye} {...t.withAdvice('preview.waiting')} />;
  if (error) return <ErrorState title={t('preview.failed')} error={error} onRetry={reload} />;
  if (!data) return <LoadingState />;

  const { records, skipped } = data;
  return (
    <>
      {records.length > 0 && !records.some(({ hasKey }) => hasKey) && (
        <Note tone="warn" mx="md" mt="sm">
          {t('preview.noKeys')}
        </Note>
      )}
      {skipped.length > 0 && (
        <Note mx="md" mt="sm">
          {t('preview.skipped', { keys: skipped.slice(0, MOST_SKIPPED).join(', ') })}
        </Note>
      )}
      {records.length === 0 && <EmptyState icon={SearchX} {...t.withAdvice('preview.none')} />}
      {records.map((record) => (
        <div key={refId(record)}>
          <Group px="md" pt="sm" pb={2} justify="space-between" wrap="nowrap">
            <Text fw={600} className="clip">
              <RecordName name={record.label} member={record.memberLabel} />
            </Text>
            <RecordStatus record={record} settings={settings} />
          </Group>
          {record.reason && (
            <Text px="md" c="dimmed">
              {translated(record.reason)}
            </Text>
          )}
          <AlignedFields record={record} truth={settings.truth} />
        </div>
      ))}
    </>
  );
}
