import { Button, Checkbox, Input, SegmentedControl, Select, SimpleGrid, Text, TextInput } from '@mantine/core';
import { DEFAULT_FULL_PASS_EVERY, DEFAULT_OVERLAP, DEFAULT_POLL_EVERY } from '../../../shared/settings/feed.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { Note } from '../../ui/states.tsx';
import { including } from '../mappings/catalog.ts';
import type { Draft, Problems, TextField } from './draft.ts';
import { t } from './text.ts';

interface Form {
  table?: TableInfo;
  draft: Draft;
  problems: Problems;
  change(changed: Partial<Draft>): void;
}

const PLACEHOLDERS: Partial<Record<TextField, string>> = {
  overlap: DEFAULT_OVERLAP,
  every: DEFAULT_POLL_EVERY,
  fullPassEvery: DEFAULT_FULL_PASS_EVERY,
};

function Field({ name, draft, problems, change }: Form & { name: TextField }) {
  return (
    <TextInput
      label={t(`fields.${name}`)}
      description={t(`hints.${name}`)}
      placeholder={PLACEHOLDERS[name]}
      value={draft[name] ?? ''}
      error={problems[name]}
      spellCheck={false}
      onChange={({ target }) => change({ [name]: target.value })}
    />
  );
}

const fields = (form: Form, ...names: TextField[]) => names.map((name) => <Field key={name} name={name} {...form} />);

function Deletes({ draft, change }: Form) {
  if (draft.counters !== 'none') return null;
  return (
    <Select<Draft['deletes']>
      label={t('fields.deletes')}
      description={t('deletes.hint')}
      allowDeselect={false}
      data={t.options('deletes', ['false', 'true', 'cascade'])}
      value={draft.deletes}
      onChange={(deletes) => deletes && change({ deletes })}
    />
  );
}

function Schedule(form: Form) {
  const { timing } = form.draft;
  return (
    <>
      <Input.Wrapper label={t('fields.timing')} labelElement="div">
        <SegmentedControl<Draft['timing']>
          fullWidth
          aria-label={t('fields.timing')}
          data={t.options('timings', ['midnight', 'interval', 'cron'])}
          value={timing}
          onChange={(timing) => form.change({ timing })}
        />
      </Input.Wrapper>
      {timing !== 'midnight' && fields(form, timing)}
    </>
  );
}

function GrowingColumn({ table, draft, problems, change }: Form) {
  const columns = table?.columns.filter(({ type }) => /integer|time/.test(type.kind) && !type.variant) ?? [];
  return (
    <Select
      label={t('fields.column')}
      description={t('hints.column')}
      allowDeselect={false}
      data={including(
        columns.map(({ name }) => name),
        draft.column,
      )}
      value={draft.column ?? null}
      error={problems.column}
      onChange={(column) => column && change({ column })}
    />
  );
}

function Kafka(form: Form) {
  const { draft, change } = form;
  return (
    <>
      {fields(form, 'brokers', 'topic', 'group')}
      <Checkbox
        label={t('fields.tls')}
        checked={draft.tls}
        onChange={({ target }) => change({ tls: target.checked })}
      />
      {draft.tls && fields(form, 'ca')}
      {fields(form, 'username')}
      {(draft.username || draft.password) && (
        <>
          {fields(form, 'password')}
          <Select
            label={t('fields.mechanism')}
            allowDeselect={false}
            data={['plain', 'scram-sha-256', 'scram-sha-512']}
            value={draft.mechanism ?? 'plain'}
            onChange={(mechanism) => mechanism && change({ mechanism })}
          />
        </>
      )}
    </>
  );
}

function Polling(form: Form) {
  return (
    <>
      {fields(form, 'overlap')}
      <SimpleGrid cols={2}>{fields(form, 'every', 'fullPassEvery')}</SimpleGrid>
    </>
  );
}

/** The settings of the chosen feed. */
export function FeedFields({ onRecipe, ...form }: Form & { onRecipe(): void }) {
  switch (form.draft.feed) {
    case 'keyspace':
      return <Deletes {...form} />;
    case 'timestamps':
      return (
        <>
          {fields(form, 'zset')}
          <Polling {...form} />
          <Deletes {...form} />
          <Note action={<Button onClick={onRecipe}>{t('setup.recipe')}</Button>}>{t('setup.stampedRecipe')}</Note>
        </>
      );
    case 'schedule':
      return <Schedule {...form} />;
    case 'binlog':
      return <Text c="dimmed">{t('setup.noSettings')}</Text>;
    case 'wal':
      return fields(form, 'slot');
    case 'kafka':
      return <Kafka {...form} />;
    case 'poll':
      return (
        <>
          <GrowingColumn {...form} />
          <Polling {...form} />
        </>
      );
  }
}
