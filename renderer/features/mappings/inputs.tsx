import {
  ActionIcon,
  Autocomplete,
  Group,
  Input,
  NativeSelect,
  NumberInput,
  Stack,
  TagsInput,
  TextInput,
  UnstyledButton,
} from '@mantine/core';
import { ChevronDown, ChevronRight, Plus, X } from 'lucide-react';
import type { ReactNode, SyntheticEvent } from 'react';
import { IconTextButton } from '../../ui/buttons.tsx';
import { including, relatedColumns } from './catalog.ts';
import type { FormProps } from './draft.ts';
import classes from './mappings.module.css';
import { type Codes, codeTags, type Pair, type RowsDraft, readCodes, type Uses } from './rows-draft.ts';
import { t } from './text.ts';

export const CODE = { classNames: { input: 'mono' }, spellCheck: false, autoComplete: 'off' };

/** The props that tie an input to one of a form's text settings. */
export const bind = <Name extends string>(
  { draft, problems, change }: Pick<FormProps<Partial<Record<NoInfer<Name>, string>>>, 'draft' | 'problems' | 'change'>,
  name: Name,
) => ({
  value: draft[name] ?? '',
  error: problems[name],
  onChange: (event: { target: { value: string } }) => change({ [name]: event.target.value } as Record<Name, string>),
});

export function Disclosure(props: { open: boolean; onClick(event: SyntheticEvent): void; children: ReactNode }) {
  return (
    <UnstyledButton className={classes.more} aria-expanded={props.open} onClick={props.onClick}>
      {props.open ? <ChevronDown size={14} /> : <ChevronRight size={14} />}
      {props.children}
    </UnstyledButton>
  );
}

interface EntryListProps<Entry> {
  label: string;
  description?: string;
  error?: string;
  addLabel: string;
  entries?: Entry[];
  blank: Entry;
  /** Undefined once the last is removed. */
  onChange(entries: Entry[] | undefined): void;
  children(entry: Entry, change: (entry: Entry) => void): ReactNode;
}

/** A list of settings, a line of inputs to each. */
export function EntryList<Entry>({
  entries = [],
  blank,
  addLabel,
  onChange,
  children,
  ...wrapper
}: EntryListProps<Entry>) {
  return (
    <Input.Wrapper {...wrapper} labelElement="div">
      <Stack gap={4} my={4} role="group" aria-label={wrapper.label}>
        {entries.map((entry, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: every part of an entry changes as it is typed
          <Group key={place} gap={4} wrap="nowrap">
            {children(entry, (changed) => onChange(entries.with(place, changed)))}
            <ActionIcon
              aria-label={t('removeLine')}
              onClick={() => onChange(entries.length > 1 ? entries.toSpliced(place, 1) : undefined)}
            >
              <X size={14} />
            </ActionIcon>
          </Group>
        ))}
        <IconTextButton icon={Plus} label={addLabel} mr="auto" onClick={() => onChange([...entries, blank])} />
      </Stack>
    </Input.Wrapper>
  );
}

// The inputs that a mapping and a relation share.

type Props = FormProps<RowsDraft>;

const pathsOf = ({ columns, catalog, draft }: Props) => including([...columns, ...relatedColumns(catalog, draft)]);

/** `none` says what is held if no column is chosen. */
export function ValueSelect({ label, none, ...form }: Props & { label: string; none: string }) {
  const data = [{ value: '', label: none }, ...including(pathsOf(form), form.draft.value)];
  return <NativeSelect label={label} data={data} {...bind(form, 'value')} />;
}

export function WhereInput(form: Pick<Props, 'draft' | 'problems' | 'change'>) {
  return (
    <TextInput
      {...CODE}
      label={t('where.label')}
      description={t('where.hint')}
      placeholder="deleted_at IS NULL"
      {...bind(form, 'where')}
    />
  );
}

export function OrderInputs({ draft, problems, columns, change }: Props) {
  const quoted = columns.map((name) => (/[\s"(),]/.test(name) ? `\`${name}\`` : name));
  return (
    <Group gap="xs" align="flex-start" wrap="nowrap">
      <TagsInput
        flex={1}
        label={t('order.label')}
        placeholder={draft.orderBy ? undefined : t('order.placeholder')}
        data={including(quoted).flatMap((name) => [name, `${name} DESC`])}
        value={draft.orderBy ? draft.orderBy.split(/,\s*/) : []}
        error={problems.orderBy}
        onChange={(keys) => change({ orderBy: keys.join(', ') })}
      />
      <NumberInput
        w={110}
        label={t('limit.label')}
        placeholder={t('limit.placeholder')}
        allowDecimal={false}
        allowNegative={false}
        hideControls
        value={draft.limit ?? ''}
        error={problems.limit}
        onChange={(limit) => change({ limit: limit === '' ? undefined : Number(limit) })}
      />
    </Group>
  );
}

export function ColumnSettings({ uses, ...form }: Props & { uses: Uses }) {
  const { draft, problems, columns, change } = form;
  const columnInput = (value: string, onChange: (column: string) => void) => (
    <Autocomplete
      {...CODE}
      flex={1}
      aria-label={t('fields.column')}
      placeholder={t('fields.column')}
      data={pathsOf(form)}
      value={value}
      onChange={onChange}
    />
  );
  return (
    <>
      {uses.columns && !(uses.value && draft.value) && (
        <EntryList<Pair>
          label={t('fields.label')}
          description={t('fields.hint')}
          addLabel={t('fields.add')}
          error={problems.fields}
          entries={draft.fields}
          blank={['', '']}
          onChange={(fields) => change({ fields })}
        >
          {([name, column], set) => (
            <>
              <TextInput
                {...CODE}
                flex={1}
                aria-label={t('fields.name')}
                placeholder={t('fields.name')}
                value={name}
                onChange={(event) => set([event.target.value, column])}
              />
              {columnInput(column, (typed) => set([name, typed]))}
            </>
          )}
        </EntryList>
      )}
      <TagsInput
        label={t('ignore.label')}
        placeholder={t('ignore.placeholder')}
        data={columns}
        value={draft.ignore ?? []}
        onChange={(ignore) => change({ ignore: ignore.length > 0 ? ignore : undefined })}
      />
      {(uses.columns || draft.values) && (
        <EntryList<[string, Codes]>
          label={t('codes.label')}
          description={t('codes.hint')}
          addLabel={t('codes.add')}
          error={problems.values}
          entries={draft.values}
          blank={['', []]}
          onChange={(values) => change({ values })}
        >
          {([column, codes], set) => (
            <>
              {columnInput(column, (typed) => set([typed, codes]))}
              <TagsInput
                flex={2}
                aria-label={t('codes.names')}
                placeholder={t('codes.names')}
                value={codeTags(codes)}
                onChange={(tags) => set([column, readCodes(tags)])}
              />
            </>
          )}
        </EntryList>
      )}
    </>
  );
}
