import { Group, NativeSelect, Select, Text, TextInput } from '@mantine/core';
import { LAYOUTS, sharesKey } from '../../../shared/settings/mapping.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { formatCompact } from '../../ui/format.ts';
import { type FormProps, holdsOneColumn } from './draft.ts';
import { TruthChoice } from './TruthChoice.tsx';
import { t } from './text.ts';

export const CODE = { classNames: { input: 'mono' }, spellCheck: false, autoComplete: 'off' };

interface Props extends FormProps {
  tables: TableInfo[];
  loading: boolean;
  onTable(table: TableInfo): void;
}

export function BasicSettings({ draft, problems, columns, change, tables, loading, onTable }: Props) {
  const { layout = 'hash' } = draft;
  const byName = new Map(tables.map((table) => [table.name, table]));
  const sizeOf = (table?: TableInfo) =>
    table && (table.isView ? t('table.view') : t('table.rows', { rows: formatCompact(table.estimatedRows) }));
  // A table or column that has gone stays on offer, so that the form shows what the file says.
  const including = (names: Iterable<string>, chosen?: string) => [...new Set([...names, ...(chosen ? [chosen] : [])])];

  return (
    <>
      <Select
        data-autofocus
        searchable
        selectFirstOptionOnChange
        allowDeselect={false}
        openOnFocus={false}
        label={t('table.label')}
        placeholder={t(loading ? 'table.loading' : 'table.placeholder')}
        nothingFoundMessage={t(loading ? 'table.loading' : 'table.none')}
        data={including(byName.keys(), draft.table)}
        value={draft.table ?? null}
        error={problems.table}
        onChange={(name) => {
          const table = byName.get(name ?? '');
          if (table) onTable(table);
        }}
        renderOption={({ option }) => (
          <Group justify="space-between" flex={1} wrap="nowrap">
            {option.label}{' '}
            <Text span inherit fz="xs" opacity={0.8}>
              {sizeOf(byName.get(option.value))}
            </Text>
          </Group>
        )}
      />
      <TextInput
        {...CODE}
        label={t('key.label')}
        description={t('key.hint')}
        placeholder="product:{id}"
        value={draft.key ?? ''}
        error={problems.key}
        onChange={(event) => change({ key: event.target.value })}
      />
      <NativeSelect
        label={t('layout.label')}
        data={LAYOUTS.map((value) => ({ value, label: t(`layout.${value}`) }))}
        value={layout}
        onChange={(event) => change({ layout: LAYOUTS[event.target.selectedIndex] })}
      />
      {holdsOneColumn(draft) && (
        <Group grow gap="xs" align="flex-start">
          {sharesKey(layout) && (
            <TextInput
              {...CODE}
              label={t(layout === 'hash-field' ? 'member.field' : 'member.member')}
              placeholder="{id}"
              value={draft.member ?? ''}
              error={problems.member}
              onChange={(event) => change({ member: event.target.value })}
            />
          )}
          <NativeSelect
            label={t(layout === 'zset-member' ? 'value.score' : 'value.label')}
            data={[
              { value: '', label: layout === 'hash-field' ? t('value.document') : '' },
              ...including(columns, draft.value),
            ]}
            value={draft.value ?? ''}
            error={problems.value}
            onChange={(event) => change({ value: event.target.value })}
          />
        </Group>
      )}
      <TruthChoice optional value={draft.truth} onChange={(truth) => change({ truth })} />
    </>
  );
}
