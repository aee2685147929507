import { Group, NativeSelect, SegmentedControl, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { useEffect, useState } from 'react';
import { arrangementSchema } from '../../../../shared/keys/listing.ts';
import { KEY_TYPES } from '../../../../shared/keys/values.ts';
import { SearchInput } from '../../../ui/SearchInput.tsx';
import { DecoderSelect, Options } from '../parts.tsx';
import { setFilter, useBrowser, usePreferences } from '../store.ts';
import { t } from '../text.ts';

const isSeparator = (text: string) => arrangementSchema.shape.separator.safeParse(text).success;

function SeparatorInput() {
  const [text, setText] = useState(usePreferences.getState().separator);
  function change(separator: string) {
    setText(separator);
    if (isSeparator(separator)) usePreferences.setState({ separator });
  }
  return (
    <TextInput
      label={t('filter.separator')}
      value={text}
      error={!isSeparator(text) && t('filter.badSeparator')}
      onChange={(event) => change(event.currentTarget.value)}
    />
  );
}

export function FilterBar() {
  const filter = useBrowser((browser) => browser.filter);
  const tree = usePreferences((preferences) => preferences.tree);
  const [typed, setTyped] = useState(filter.search);
  const searchSoon = useDebouncedCallback((search: string) => setFilter({ search }), 250);
  useEffect(() => setTyped(filter.search), [filter.search]);

  return (
    <Group gap="xs" wrap="nowrap">
      <SearchInput
        label={t('filter.search')}
        placeholder={t(filter.glob ? 'filter.globSearch' : 'filter.search')}
        flex={1}
        maw={420}
        value={typed}
        onChange={(search) => {
          setTyped(search);
          searchSoon(search);
        }}
        onKeyDown={(event) => {
          if (event.key === 'Enter') searchSoon.flush();
          if (event.key === 'ArrowDown') document.querySelector<HTMLElement>('[data-keys] [role=grid]')?.focus();
        }}
      />
      <SegmentedControl
        aria-label={t('filter.mode')}
        data={(['literal', 'glob'] as const).map((value) => ({ value, label: t(`filter.${value}`) }))}
        value={filter.glob ? 'glob' : 'literal'}
        onChange={(mode) => setFilter({ glob: mode === 'glob' })}
      />
      <NativeSelect
        aria-label={t('filter.type')}
        data={[
          { value: '', label: t('filter.anyType') },
          ...KEY_TYPES.map((value) => ({ value, label: t(`types.${value}`) })),
        ]}
        value={filter.type ?? ''}
        onChange={(event) => setFilter({ type: event.currentTarget.value || undefined })}
      />
      <SegmentedControl
        aria-label={t('filter.view')}
        data={(['tree', 'list'] as const).map((value) => ({ value, label: t(`filter.${value}`) }))}
        value={tree ? 'tree' : 'list'}
        onChange={(view) => usePreferences.setState({ tree: view === 'tree' })}
      />
      <Options label={t('filter.options')}>
        <SeparatorInput />
        <DecoderSelect
          label={t('decoders.key')}
          value={filter.decoder}
          onChange={(decoder) => setFilter({ decoder })}
        />
      </Options>
    </Group>
  );
}
