import { Autocomplete, Checkbox, Group, NativeSelect, TextInput } from '@mantine/core';
import { CODECS } from '../../../shared/settings/encoding.ts';
import { type FormProps, usesOf } from './draft.ts';
import { bind, CODE, ColumnSettings, WhereInput } from './inputs.tsx';
import { t } from './text.ts';

/** The settings under "More". */
export const MORE = [
  'coverage',
  'fields',
  'ignore',
  'values',
  'at',
  'where',
  'timezone',
  'ttl',
  'idPattern',
  'nullAs',
  'encoding',
  'counters',
] as const;

const ZONES = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])];
const COUNTERS = [undefined, 'total', 'drain'] as const;

export function MoreSettings(form: FormProps) {
  const { draft, problems, change } = form;
  const text = (setting: 'at' | 'ttl' | 'idPattern') => ({ label: t(`${setting}.label`), ...bind(form, setting) });

  return (
    <>
      <Checkbox
        label={t('coverage.label')}
        description={t('coverage.hint')}
        error={problems.coverage}
        checked={draft.coverage === 'full'}
        onChange={(event) => change({ coverage: event.target.checked ? 'full' : undefined })}
      />
      <ColumnSettings {...form} uses={usesOf(draft)} />
      {(draft.truth !== 'redis' || draft.at) && (
        <TextInput {...CODE} {...text('at')} description={t('at.hint')} placeholder="data.items" />
      )}
      {!draft.rows && (draft.truth !== 'redis' || draft.where) && <WhereInput {...form} />}
      {(draft.truth === 'redis' || draft.counters) && (
        <NativeSelect
          label={t('counters.label')}
          data={COUNTERS.map((kind) => ({ value: kind ?? 'none', label: t(`counters.${kind ?? 'none'}`) }))}
          value={draft.counters ?? 'none'}
          error={problems.counters}
          onChange={(event) => change({ counters: COUNTERS[event.target.selectedIndex] })}
        />
      )}
      <Group grow gap="xs" align="flex-start">
        <Autocomplete
          label={t('timezone.label')}
          placeholder={t('timezone.placeholder')}
          data={ZONES}
          limit={30}
          value={draft.timezone ?? ''}
          error={problems.timezone}
          onChange={(timezone) => change({ timezone })}
        />
        <TextInput {...text('ttl')} placeholder={t('ttl.placeholder')} />
      </Group>
      <TextInput {...CODE} {...text('idPattern')} placeholder={t('idPattern.placeholder')} />
      <Group grow gap="xs" align="flex-start">
        {(['key', 'field', 'value'] as const).map((part) => (
          <Autocomplete
            key={part}
            label={t(`encoding.${part}`)}
            placeholder={t('encoding.placeholder')}
            data={CODECS}
            value={draft.encoding?.[part] ?? ''}
            error={problems[`encoding.${part}`]}
            onChange={(chain) => change({ encoding: { ...draft.encoding, [part]: chain } })}
          />
        ))}
      </Group>
      <Checkbox
        label={t('nullAs.label')}
        checked={draft.nullAs !== undefined}
        onChange={(event) => change({ nullAs: event.target.checked ? 'null' : undefined })}
      />
      {draft.nullAs !== undefined && (
        <TextInput
          {...CODE}
          aria-label={t('nullAs.text')}
          placeholder={t('nullAs.placeholder')}
          {...bind(form, 'nullAs')}
        />
      )}
    </>
  );
}
