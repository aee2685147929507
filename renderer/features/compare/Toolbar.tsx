import { Button, Group, Menu, TextInput } from '@mantine/core';
import { Hourglass, Pencil, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { CompareState, FindingSort } from '../../../shared/api/compare.ts';
import { api } from '../../api/client.ts';
import { Slot } from '../../app/Slot.tsx';
import { MenuButton, MenuItem, MoreMenu } from '../../ui/buttons.tsx';
import { useAction } from '../../ui/calls.ts';
import { EditorDialog } from '../../ui/EditorDialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { reader } from '../../ui/language.ts';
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

  function submit() {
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
      <Form onSubmit={submit}>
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
      </Form>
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
      <MenuButton label={t('export')} disabled={!state} loading={exporting.pending}>
        {FORMATS.map((format) => (
          <MenuItem key={format} label={t(`exportAs.${format}`)} onClick={() => exporting.run(format)} />
        ))}
      </MenuButton>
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
        <MenuItem icon={Hourglass} label={t('settle.open')} onClick={() => setSettling(true)} />
        <MenuItem icon={Pencil} label={t('edit')} onClick={() => editMapping({ name: mapping })} />
        <MenuItem icon={Trash2} label={t('remove')} onClick={() => removeMapping(mapping)} />
      </MoreMenu>
      {isSettling && <SettleDialog mapping={mapping} onClose={() => setSettling(false)} />}
    </>
  );
}
