import { Button, Group, NativeSelect } from '@mantine/core';
import { X } from 'lucide-react';
import { type SyntheticEvent, useState } from 'react';
import { type RowFilter, TESTS } from '../../../shared/api/tables.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { SearchInput } from '../../ui/SearchInput.tsx';
import { Value } from '../../ui/Value.tsx';
import { change } from './links.ts';
import { t } from './text.ts';

type Test = RowFilter['test'];

const takesValue = (test: Test) => test !== 'null' && test !== 'notNull';

const nameOf = (test: Test): string =>
  test === 'contains' || test === 'startsWith' || test === 'null' || test === 'notNull' ? t(`filter.${test}`) : test;

const UUID_BYTES = 16;

/** A document is only searched. A number, a time or a binary UUID is only compared, as the server spells it otherwise. */
function testsFor({ type: { kind, maxBytes } }: ColumnInfo): Test[] {
  if (kind === 'json') return ['contains', 'null', 'notNull'];
  const isSearched = kind === 'binary' ? maxBytes !== UUID_BYTES : ['text', 'set', 'array'].includes(kind);
  return TESTS.filter((test) => isSearched || (test !== 'contains' && test !== 'startsWith'));
}

const setFilters = (filters: RowFilter[]) => change({ filters, pages: [], row: undefined });

/** A filter runs only when it is added, because on a large table each may cost the server a full scan. */
export function FilterBar({ columns, filters }: { columns: ColumnInfo[]; filters: RowFilter[] }) {
  const [chosen, setColumn] = useState<string>();
  const [chosenTest, setTest] = useState<string>();
  const [text, setText] = useState('');
  const info = columns.find(({ name }) => name === chosen) ?? columns[0];
  const column = info?.name;
  const tests = info ? testsFor(info) : [];
  const test = tests.find((known) => known === chosenTest) ?? tests[0] ?? '=';

  function add(event: SyntheticEvent) {
    event.preventDefault();
    if (column === undefined) return;
    // A column can differ from several values, but equal only one.
    const isReplaced = (other: RowFilter) =>
      other.column === column && other.test === test && (other.text === text || (test !== '<>' && test !== 'contains'));
    setFilters([...filters.filter((other) => !isReplaced(other)), { column, test, text }]);
    setText('');
  }

  return (
    <Group component="form" gap={6} onSubmit={add}>
      <NativeSelect
        w={160}
        aria-label={t('filter.column')}
        data={columns.map(({ name }) => name)}
        value={column ?? ''}
        onChange={({ target }) => setColumn(target.value)}
      />
      <NativeSelect
        w={124}
        aria-label={t('filter.test')}
        data={tests.map((value) => ({ value, label: nameOf(value) }))}
        value={test}
        onChange={({ target }) => setTest(target.value)}
      />
      <SearchInput w={200} label={t('filter.value')} disabled={!takesValue(test)} value={text} onChange={setText} />
      <Button type="submit">{t('filter.add')}</Button>
      {filters.map((filter) => {
        const words = `${filter.column} ${nameOf(filter.test)}`;
        const whole = takesValue(filter.test) ? `${words} ${filter.text}` : words;
        return (
          <Button
            key={whole}
            bg="var(--kr-selected)"
            aria-label={t('filter.remove', { filter: whole })}
            rightSection={<X size={13} />}
            onClick={() => setFilters(filters.filter((other) => other !== filter))}
          >
            {words}&nbsp;{takesValue(filter.test) && <Value value={filter.text} limit={40} />}
          </Button>
        );
      })}
    </Group>
  );
}
