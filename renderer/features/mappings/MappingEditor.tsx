import { Stack, TextInput } from '@mantine/core';
import { type SyntheticEvent, useState } from 'react';
import { flushSync } from 'react-dom';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { useAction } from '../../ui/calls.ts';
import { useDraft } from '../../ui/draft.ts';
import { ErrorNote, Note } from '../../ui/states.tsx';
import { startComparison } from '../compare/store.ts';
import { SettingsDialog } from '../workspace/SettingsDialog.tsx';
import { useOpenWorkspace } from '../workspace/store.ts';
import { BasicSettings, SourceSettings } from './BasicSettings.tsx';
import { columnsOf, useCatalog, useQueryColumns } from './catalog.ts';
import { type Draft, type FormProps, readDraft, toDraft, usualTemplate } from './draft.ts';
import { closeEditor, type Editing } from './edit-mapping.ts';
import { Disclosure } from './inputs.tsx';
import { MORE, MoreSettings } from './MoreSettings.tsx';
import classes from './mappings.module.css';
import { Preview } from './Preview.tsx';
import { mappingNames, settingsOf } from './store.ts';
import { t } from './text.ts';

export function MappingEditor({ editing }: { editing: Editing }) {
  const replaces = editing.settings ? undefined : editing.name;
  const { id: workspaceId } = useOpenWorkspace();
  const { draft, change, isChanged } = useDraft<Draft>((last) => {
    const saved = replaces === undefined ? editing.settings : settingsOf(replaces);
    return saved || !last ? toDraft(saved) : last;
  }, workspaceId);
  const [typedName, setTypedName] = useState(editing.name);
  const [moreOpen, setMoreOpen] = useState(false);
  const [submitted, setSubmitted] = useState(false);
  const { catalog, ...tables } = useCatalog(workspaceId);
  const queryColumns = useQueryColumns(draft.query);

  const table = catalog.tables.find(({ name }) => name === draft.table);
  const name = (typedName ?? draft.table ?? '').trim();
  const taken = name !== replaces && mappingNames().includes(name);
  const { settings, problems } = readDraft(draft);
  const begun = Boolean((draft.query ?? draft.table) && draft.key);
  const columns = draft.query === undefined ? columnsOf(catalog, draft.table) : queryColumns;
  const form: FormProps = { draft, change, columns, catalog, problems: begun || submitted ? problems : {} };

  const wrongInMore = MORE.some((setting) => Object.keys(problems).some((path) => path.split('.')[0] === setting));
  if (wrongInMore && !moreOpen) setMoreOpen(true);
  const setInMore = MORE.filter((setting) => settings?.[setting] !== undefined).length;

  function pickTable(picked: TableInfo) {
    const untouched = !draft.key || (table !== undefined && draft.key === usualTemplate(table));
    change({ table: picked.name, key: untouched ? usualTemplate(picked) : draft.key });
  }

  const saving = useAction(
    async (_, settings: MappingSettings) => {
      await api.mappings.save({ name, replaces, settings });
      await startComparison(name);
      navigate('compare', { mapping: name });
      closeEditor();
    },
    { inline: true },
  );

  function toggleMore({ currentTarget }: SyntheticEvent) {
    flushSync(() => setMoreOpen(!moreOpen));
    // It lies at the foot of the pane, where what it opens would be out of sight.
    currentTarget.scrollIntoView({ block: 'center' });
  }

  function submit() {
    setSubmitted(true);
    if (settings && name && !taken) void saving.run(settings);
  }

  return (
    <SettingsDialog
      onClose={closeEditor}
      title={replaces === undefined ? t('newTitle') : t('editTitle', { name: replaces })}
      size={1080}
      xOffset={24}
      unsaved={isChanged || typedName !== editing.name}
      styles={{ content: { height: 700 } }}
      firstPane="420px"
      saving={saving}
      remark={t('savedTo')}
      act={t('save')}
      onSubmit={submit}
    >
      <Stack gap="sm" className="scroll" p="md" pt="sm">
        <ErrorNote error={tables.error} onRetry={tables.reload} />
        <SourceSettings {...form} loading={tables.loading} onTable={pickTable} />
        <BasicSettings {...form} />
        {problems.sync && <Note tone="warn">{t('engineMisfit', { reason: problems.sync })}</Note>}
        <TextInput
          label={t('name.label')}
          value={typedName ?? name}
          error={taken ? t('name.taken') : submitted && !name && t('required')}
          onChange={(event) => setTypedName(event.target.value)}
        />
        <Disclosure open={moreOpen} onClick={toggleMore}>
          {setInMore > 0 ? t('moreSet', { count: setInMore }) : t('more')}
        </Disclosure>
        {moreOpen && <MoreSettings {...form} />}
      </Stack>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it */}
      <section className={classes.preview} aria-label={t('preview.label')} tabIndex={0}>
        <Preview settings={settings} begun={begun} />
      </section>
    </SettingsDialog>
  );
}
