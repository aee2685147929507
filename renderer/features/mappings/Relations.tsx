import { ActionIcon, Group, Input, NativeSelect, Select, Stack, Text, TextInput } from '@mantine/core';
import { X } from 'lucide-react';
import { useState } from 'react';
import { WHOLE_VALUE } from '../../../shared/settings/related.ts';
import { SideName } from '../../ui/marks.tsx';
import { columnsOf, including } from './catalog.ts';
import type { FormProps } from './draft.ts';
import { bind, CODE, ColumnSettings, Disclosure, EntryList, OrderInputs, ValueSelect, WhereInput } from './inputs.tsx';
import { type Offer, offersFor } from './offers.ts';
import {
  type Pair,
  problemsUnder,
  type RelationDraft,
  type RowsDraft,
  relationUses,
  toRelationDraft,
} from './rows-draft.ts';
import { t } from './text.ts';

const KINDS = ['one', 'many', 'count'] as const;
const MORE = ['where', 'fields', 'ignore', 'values', 'through'] as const;

/** A table, or a query's result. */
interface Source {
  name: string;
  columns: string[];
}

interface JoinProps {
  from: Source;
  to: Source;
  join: Pair[];
  error?: string;
  onChange(join: Pair[]): void;
}

function JoinPairs({ from, to, join, error, onChange }: JoinProps) {
  const select = ({ name, columns }: Source, value: string, pick: (column: string) => void) => (
    <NativeSelect
      flex={1}
      aria-label={t('join.column', { table: name })}
      data={['', ...including(columns, value)]}
      value={value}
      onChange={(event) => pick(event.target.value)}
    />
  );
  return (
    <EntryList<Pair>
      label={t('join.label', { from: from.name, to: to.name })}
      addLabel={t('join.add')}
      error={error}
      entries={join}
      blank={['', '']}
      onChange={(pairs) => onChange(pairs ?? [['', '']])}
    >
      {([own, theirs], set) => (
        <>
          {select(from, own, (column) => set([column, theirs]))}={select(to, theirs, (column) => set([own, column]))}
        </>
      )}
    </EntryList>
  );
}

function RelationForm({ parent, ...form }: FormProps<RelationDraft> & { parent: Source }) {
  const { draft, problems, columns, catalog, change } = form;
  const { through } = draft;
  const uses = relationUses(draft);
  const link = through && { name: through.table, columns: columnsOf(catalog, through.table) };
  const [moreOpen, setMoreOpen] = useState(false);
  if (!moreOpen && MORE.some((setting) => problems[setting])) setMoreOpen(true);
  const setInMore = MORE.filter((setting) => draft[setting]).length;

  function pickKind(kind: (typeof KINDS)[number] | undefined) {
    change({ many: kind === 'many' || undefined, count: kind === 'count' || undefined });
  }

  return (
    <>
      <Group grow gap="xs" align="flex-start">
        <TextInput {...CODE} label={t('fields.name')} {...bind(form, 'name')} />
        <NativeSelect
          label={t('related.kind')}
          data={t.options('related', KINDS)}
          value={draft.count ? 'count' : draft.many ? 'many' : 'one'}
          onChange={(event) => pickKind(KINDS[event.target.selectedIndex])}
        />
      </Group>
      {through && link && (
        <JoinPairs
          from={parent}
          to={link}
          join={through.join}
          error={problems['through.join']}
          onChange={(join) => change({ through: { ...through, join } })}
        />
      )}
      <JoinPairs
        from={link ?? parent}
        to={{ name: draft.table, columns }}
        join={draft.join}
        error={problems.join}
        onChange={(join) => change({ join })}
      />
      {uses.value && <ValueSelect {...form} label={t('value.label')} none={t('value.document')} />}
      {uses.order && <OrderInputs {...form} columns={[...columns, ...(link?.columns ?? [])]} />}
      {uses.columns && <Relations {...form} table={draft.table} />}
      <Disclosure open={moreOpen} onClick={() => setMoreOpen(!moreOpen)}>
        {setInMore > 0 ? t('moreSet', { count: setInMore }) : t('more')}
      </Disclosure>
      {moreOpen && (
        <>
          <WhereInput {...form} />
          <ColumnSettings {...form} uses={uses} />
          <NativeSelect
            label={t('through.label')}
            data={[
              { value: '', label: t('through.none') },
              ...including(
                catalog.tables.map(({ name }) => name),
                through?.table,
              ),
            ]}
            value={through?.table ?? ''}
            onChange={({ target: { value: table } }) =>
              change({ through: table ? { table, join: [['', '']] } : undefined, join: [['', '']] })
            }
          />
          {through && (
            <TextInput
              {...CODE}
              label={t('through.where')}
              value={through.where ?? ''}
              onChange={(event) => change({ through: { ...through, where: event.target.value } })}
            />
          )}
        </>
      )}
    </>
  );
}

function describe({ settings: { table, through, join, many } }: Offer): string {
  if (through) return t('offer.through', { table, link: through.table });
  const columns = (many ? Object.values(join) : Object.keys(join)).join(', ');
  return t(many ? 'offer.many' : 'offer.one', { table, columns });
}

/** The rows of other tables that the rows of `table` are cached with. */
export function Relations({
  table,
  draft,
  problems,
  columns,
  catalog,
  change,
}: FormProps<RowsDraft> & { table: string }) {
  const { related = [] } = draft;
  const [opened, setOpened] = useState<number>();
  const offers = offersFor(table, catalog.tables, catalog.links);
  const others = catalog.tables.map(
    ({ name }): Offer => ({ name, settings: { table: name, join: { '': '' } }, declared: false }),
  );
  const all = [...offers, ...others];
  const declared = offers.filter((offer) => offer.declared);
  const likely = offers.filter((offer) => !offer.declared);
  const group = (name: 'declared' | 'likely' | 'other', members: Offer[]) => ({
    group: t(`offer.${name}`),
    items: members.map((offer) => ({
      value: String(all.indexOf(offer)),
      label: name === 'other' ? offer.name : describe(offer),
    })),
  });

  function add(offer: Offer | undefined) {
    if (!offer) return;
    let { name } = offer;
    for (let number = 2; related.some((other) => other.name === name); number++) name = `${offer.name}${number}`;
    change({ related: [...related, toRelationDraft(name, offer.settings)] });
    setOpened(related.length);
  }

  function remove(place: number) {
    change({ related: related.length > 1 ? related.toSpliced(place, 1) : undefined });
    setOpened(undefined);
  }

  return (
    <Input.Wrapper label={t('related.label', { table })} labelElement="div" error={problems.related}>
      <Stack gap={4} mb={problems.related ? 4 : 0}>
        {related.map((relation, place) => {
          const own = problemsUnder(problems, `related.${relation.name}.`);
          const name = relation.name === WHOLE_VALUE ? t('related.whole') : relation.name;
          const open = opened === place || Object.keys(own).length > 0;
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: its name changes as it is typed
            <Stack key={place} gap="xs" className="nested" py={4} role="group" aria-label={name}>
              <Group gap={4} wrap="nowrap" justify="space-between">
                <Disclosure open={open} onClick={() => setOpened(open ? undefined : place)}>
                  <span className={name === relation.name ? 'mono' : undefined}>{name}</span>{' '}
                  <Text span fz="xs" className="clip">
                    <SideName side="sql">{relation.table}</SideName>
                  </Text>
                </Disclosure>
                <ActionIcon aria-label={t('related.remove', { name })} onClick={() => remove(place)}>
                  <X size={14} />
                </ActionIcon>
              </Group>
              {open && (
                <RelationForm
                  parent={{ name: table, columns }}
                  draft={relation}
                  problems={own}
                  columns={columnsOf(catalog, relation.table)}
                  catalog={catalog}
                  change={(changed) => {
                    setOpened(place);
                    change({ related: related.with(place, { ...relation, ...changed }) });
                  }}
                />
              )}
            </Stack>
          );
        })}
        <Select
          key={related.length}
          searchable
          selectFirstOptionOnChange
          openOnFocus={false}
          aria-label={t('related.add', { table })}
          placeholder={t('related.placeholder')}
          nothingFoundMessage={t('table.none')}
          data={[group('declared', declared), group('likely', likely), group('other', others)]}
          value={null}
          onChange={(place) => place && add(all[Number(place)])}
        />
      </Stack>
    </Input.Wrapper>
  );
}
