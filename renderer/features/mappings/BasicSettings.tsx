import { Anchor, Group, NativeSelect, Select, Text, Textarea, TextInput } from '@mantine/core';
import { holdsList, isCacheOnly, LAYOUTS, sharesKey, sourceName } from '../../../shared/settings/mapping.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { formatCompact } from '../../ui/format.ts';
import { including } from './catalog.ts';
import { type FormProps, usesOf, withLayout, withRows } from './draft.ts';
import { bind, CODE, OrderInputs, ValueSelect, WhereInput } from './inputs.tsx';
import classes from './mappings.module.css';
import { Relations } from './Relations.tsx';
import { t } from './text.ts';
import { TruthChoice } from './truth.tsx';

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

const ROWS = [undefined, 'list', 'count', 'any'] as const;

export function BasicSettings(form: FormProps) {
  const { draft, problems, columns, change } = form;
  const { layout = 'hash', rows } = draft;
  const uses = usesOf(draft);
  const mayBeDocument = layout === 'hash-field' || holdsList(draft);
  const mayRelate = uses.columns && columns.length > 0 && draft.truth !== 'redis';

  return (
    <>
      <TextInput
        {...CODE}
        label={t('key.label')}
        description={t(rows === 'any' ? 'key.anyHint' : 'key.hint')}
        placeholder="product:{id}"
        {...bind(form, 'key')}
      />
      <Group gap="xs" align="flex-start" wrap="nowrap">
        <NativeSelect
          flex={2}
          label={t('rows.label')}
          data={ROWS.map((kind) => ({ value: kind ?? 'one', label: t(`rows.${kind ?? 'one'}`) }))}
          value={rows ?? 'one'}
          error={problems.rows}
          onChange={(event) => change(withRows(draft, ROWS[event.target.selectedIndex]))}
        />
        <NativeSelect
          flex={3}
          label={t(rows ? 'layout.ofRows' : 'layout.label')}
          data={LAYOUTS.map((value) => ({ value, label: t(`layout.${rows && value === 'string' ? 'plain' : value}`) }))}
          value={layout}
          error={problems.layout}
          onChange={(event) => change(withLayout(draft, LAYOUTS[event.target.selectedIndex]))}
        />
      </Group>
      {(sharesKey(layout) || uses.value) && (
        <Group grow gap="xs" align="flex-start">
          {sharesKey(layout) && (
            <TextInput
              {...CODE}
              label={t(layout === 'hash-field' ? 'member.field' : 'member.member')}
              placeholder="{id}"
              {...bind(form, 'member')}
            />
          )}
          {uses.value && (
            <ValueSelect
              {...form}
              label={t(layout === 'zset-member' ? 'value.score' : 'value.label')}
              none={mayBeDocument ? t('value.document') : ''}
            />
          )}
        </Group>
      )}
      {rows && <WhereInput {...form} />}
      {uses.order && <OrderInputs {...form} />}
      {(mayRelate || (uses.columns && draft.related)) && (
        <Relations {...form} table={sourceName(draft.query === undefined ? draft : {})} />
      )}
      <TruthChoice
        optional
        cacheOnly={isCacheOnly(draft)}
        value={draft.truth}
        onChange={(truth) => change({ truth })}
      />
    </>
  );
}
