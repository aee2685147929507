import { Group, NativeSelect, TextInput } from '@mantine/core';
import { holdsList, isCacheOnly, LAYOUTS, sharesKey, sourceName } from '../../../shared/settings/mapping.ts';
import { type FormProps, usesOf, withLayout, withRows } from './draft.ts';
import { CODE } from './inputs.tsx';
import { Relations } from './Relations.tsx';
import { OrderInputs, ValueSelect, WhereInput } from './RowSettings.tsx';
import { TruthChoice } from './TruthChoice.tsx';
import { t } from './text.ts';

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
        value={draft.key ?? ''}
        error={problems.key}
        onChange={(event) => change({ key: event.target.value })}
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
              value={draft.member ?? ''}
              error={problems.member}
              onChange={(event) => change({ member: event.target.value })}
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
