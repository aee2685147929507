import { Button, Group, Menu, TextInput } from '@mantine/core';
import { ChevronDown, Hourglass, Pencil, Trash2 } from 'lucide-react';
import { type SyntheticEvent, useState } from 'react';
import type { CompareState, FindingSort } from '../../../shared/api/compare.ts';
import { api } from '../../api/client.ts';
import { Slot } from '../../app/Slot.tsx';
import { useAction } from '../../ui/calls.ts';
import { EditorDialog } from '../../ui/EditorDialog.tsx';
import { reader } from '../../ui/language.ts';
import { MoreMenu } from '../../ui/MoreMenu.tsx';
import { saveFile } from '../../ui/save-file.ts';
import { errorText } from '../../ui/translated.ts';
import { editMapping, removeMapping } from '../mappings/edit-mapping.ts';
import { CopyItems } from './CopyItems.tsx';
import { type Filter, toFindingFilter } from './Filters.tsx';
import { copy, reconcile } from './repairs.ts';
import { repairableCount, setSettleTime, startComparison, useSettleTime } from './store.ts';
import { t } from './text.ts';

function SettleDialog({ mapping, onClose }: { mapping: string; onClose(): void }) {
  const saved = useSettleTime(({ text }) => text);
  const [typed, setTyped] = useState(saved);
  const [problem, setProblem] = useState<string>();

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    try {
      setSettleTime(typed.trim());
    } catch (error) {
      return setProblem(errorText(error));
    }
    onClose();
    void startComparison(mapping);
  }

  return (
    <EditorDialog unsaved={typed !== saved} onClose={onClose} title={t('settle.title')}>
      <form onSubmit={submit}>
        <TextInput
          data-autofocus
          label={t('settle.label')}
          description={t('settle.hint')}
          placeholder="1s"
          value={typed}
          error={problem}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Group justify="flex-end" gap="xs" mt="md">
          <Button onClick={onClose}>{t('cancel')}</Button>
          <Button type="submit" variant="filled">
            {t('again')}
          </Button>
        </Group>
      </form>
    </EditorDialog>
  );
}

const FORMATS = ['html', 'csv', 'json'] as const;

interface Props {
  mapping: string;
  state?: CompareState;
  filter: Filter;
  sort?: FindingSort;
}

export function Toolbar({ mapping, state, filter, sort }: Props) {
  const done = state?.phase === 'done';
  const running = state?.phase === 'running';
  const repairable = state ? repairableCount(state) : 0;
  const [isSettling, setSettling] = useState(false);
  const cancelling = useAction(() => api.compare.cancel({ mapping }));
  const exporting = useAction(async (signal, format: (typeof FORMATS)[number]) => {
    const pieces = await api.compare.export(
      { mapping, filter: toFindingFilter(filter), sort, format, reader },
      { signal },
    );
    await saveFile(`${mapping}-${filter.status ?? 'drift'}${done ? '' : '-partial'}.${format}`, pieces);
  });

  return (
    <>
      <Slot name="compareToolbar" props={{ mapping }} />
      <Menu>
        <Menu.Target>
          <Button disabled={!state} loading={exporting.pending} rightSection={<ChevronDown size={14} />}>
            {t('export')}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {FORMATS.map((format) => (
            <Menu.Item key={format} onClick={() => exporting.run(format)}>
              {t(`exportAs.${format}`)}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <Button miw={122} onClick={() => (running ? cancelling.run() : startComparison(mapping))}>
        {t(running ? 'cancel' : 'again')}
      </Button>
      <Button variant={repairable > 0 ? 'filled' : 'default'} onClick={() => reconcile(mapping)}>
        {done && repairable > 0 ? t('reconcileCount', { count: repairable }) : t('reconcile')}
      </Button>
      <MoreMenu label={t('more')}>
        <Menu.Label>{t('everyRecord')}</Menu.Label>
        <CopyItems mapping={mapping} onCopy={(to) => copy(mapping, to)} />
        <Menu.Divider />
        <Menu.Item leftSection={<Hourglass size={14} />} onClick={() => setSettling(true)}>
          {t('settle.open')}
        </Menu.Item>
        <Menu.Item leftSection={<Pencil size={14} />} onClick={() => editMapping({ name: mapping })}>
          {t('edit')}
        </Menu.Item>
        <Menu.Item leftSection={<Trash2 size={14} />} onClick={() => removeMapping(mapping)}>
          {t('remove')}
        </Menu.Item>
      </MoreMenu>
      {isSettling && <SettleDialog mapping={mapping} onClose={() => setSettling(false)} />}
    </>
  );
}
