import { ActionIcon, Autocomplete, Button, Group, Input, Stack, TextInput } from '@mantine/core';
import { Plus, X } from 'lucide-react';
import { CODE } from './BasicSettings.tsx';
import type { FormProps } from './draft.ts';
import { t } from './text.ts';

export function FieldPairs({ draft: { fields }, problems, columns, change }: FormProps) {
  return (
    <Input.Wrapper label={t('fields.label')} labelElement="div" description={t('fields.hint')} error={problems.fields}>
      <Stack gap={4} my={4} align="flex-start">
        {fields.map(([name, column], place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: both halves of a pair change as they are typed
          <Group key={place} gap={4} wrap="nowrap">
            <TextInput
              {...CODE}
              aria-label={t('fields.name')}
              placeholder={t('fields.name')}
              value={name}
              onChange={(event) => change({ fields: fields.with(place, [event.target.value, column]) })}
            />
            <Autocomplete
              {...CODE}
              aria-label={t('fields.column')}
              placeholder={t('fields.column')}
              data={columns}
              value={column}
              onChange={(typed) => change({ fields: fields.with(place, [name, typed]) })}
            />
            <ActionIcon aria-label={t('fields.remove')} onClick={() => change({ fields: fields.toSpliced(place, 1) })}>
              <X size={14} />
            </ActionIcon>
          </Group>
        ))}
        <Button leftSection={<Plus size={14} />} onClick={() => change({ fields: [...fields, ['', '']] })}>
          {t('fields.add')}
        </Button>
      </Stack>
    </Input.Wrapper>
  );
}
