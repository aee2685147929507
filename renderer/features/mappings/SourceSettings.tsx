import { Anchor, Group, Select, Text, Textarea } from '@mantine/core';
import type { TableInfo } from '../../../shared/tables.ts';
import { formatCompact } from '../../ui/format.ts';
import { including } from './catalog.ts';
import type { FormProps } from './draft.ts';
import { CODE } from './inputs.tsx';
import classes from './mappings.module.css';
import { t } from './text.ts';

interface Props extends FormProps {
  loading: boolean;
  onTable(table: TableInfo): void;
}

/** The table, or the query that stands in its place. */
export function SourceSettings({ draft, problems, catalog, change, loading, onTable }: Props) {
  const isQuery = draft.query !== undefined;
  const byName = new Map(catalog.tables.map((table) => [table.name, table]));
  const sizeOf = (table?: TableInfo) =>
    table && (table.isView ? t('table.view') : t('table.rows', { rows: formatCompact(table.estimatedRows) }));

  return (
    <div className={classes.source}>
      {isQuery ? (
        <Textarea
          {...CODE}
          autosize
          minRows={3}
          label={t('query.label')}
          placeholder="SELECT day, SUM(total) AS total FROM orders GROUP BY day"
          value={draft.query}
          error={problems.query ?? problems.table}
          onChange={(event) => change({ query: event.target.value })}
        />
      ) : (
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
      )}
      <Anchor component="button" type="button" fz="xs" onClick={() => change({ query: isQuery ? undefined : '' })}>
        {t(isQuery ? 'query.off' : 'query.on')}
      </Anchor>
    </div>
  );
}
