import { Group, Radio, Select, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { msg } from '../../../shared/messages/message.ts';
import { FEED_TRUTH, type FeedName, feedMisfit } from '../../../shared/settings/feed.ts';
import { type MappingSettings, ON_RESTART } from '../../../shared/settings/mapping.ts';
import { relatedTableNames } from '../../../shared/settings/related.ts';
import { navigate } from '../../app/navigation.ts';
import { useAction } from '../../ui/calls.ts';
import { useDraft } from '../../ui/draft.ts';
import { Hint, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { askToDiscard } from '../../ui/unsaved.ts';
import { useCatalog } from '../mappings/catalog.ts';
import { changeMapping, useMappings } from '../mappings/store.ts';
import { SettingsDialog } from '../workspace/SettingsDialog.tsx';
import { useOpenWorkspace } from '../workspace/store.ts';
import { type Draft, feedsFor, readDraft, toDraft } from './draft.ts';
import { FeedFields } from './FeedFields.tsx';
import { Direction } from './marks.tsx';
import { closeDialog, isRunning, reviewEngine, useEngine } from './store.ts';
import classes from './sync.module.css';
import { t } from './text.ts';

const spansRows = ({ related, rows }: MappingSettings) => Boolean(related || rows);

/** Why a feed cannot follow this mapping, if it cannot. */
function misfitOf(feed: FeedName, settings: MappingSettings, view?: string) {
  const truth = FEED_TRUTH[feed];
  if (truth && truth !== settings.truth) return t(`setup.needsTruth.${truth}`);
  if (view && feed !== 'schedule') return t('setup.view', { view });
  if (feed === 'poll' && spansRows(settings)) return translated(msg('sync.pollSeesOnlyRows'));
  return translated(feedMisfit(feed, { ...settings, counters: undefined }));
}

function FeedOption({ feed, settings, view }: { feed: FeedName; settings: MappingSettings; view?: string }) {
  const truth = FEED_TRUTH[feed] ?? settings.truth;
  const misfit = misfitOf(feed, settings, view);
  const label = (
    <>
      <Group justify="space-between" gap="xs" wrap="nowrap">
        <Text fw={600}>{t(`feeds.${feed}`)}</Text>{' '}
        <Text fz="xs" flex="none">
          <Direction to={truth === 'sql' ? 'redis' : 'sql'} />
        </Text>
      </Group>{' '}
      <Hint>{misfit ?? t(`when.${feed}`)}</Hint>
    </>
  );
  return <Radio value={feed} disabled={!!misfit} label={label} classNames={{ root: 'choice', labelWrapper: 'fill' }} />;
}

function SetUpForm({ mapping, settings }: { mapping: string; settings: MappingSettings }) {
  const engine = useEngine(mapping);
  const { id: workspaceId, sql: { dialect } = {} } = useOpenWorkspace();
  const { tables } = useCatalog(workspaceId).catalog;
  const tableNames = [settings.table, ...relatedTableNames(settings)];
  const view = tables.find(({ name, isView }) => isView && tableNames.includes(name))?.name;
  const { draft: typed, change, isChanged } = useDraft(() => toDraft(settings, dialect), workspaceId);
  const draft: Draft = view ? { ...typed, feed: 'schedule' } : typed;
  const [submitted, setSubmitted] = useState(false);
  const { settings: changed, problems } = readDraft(draft, settings);
  const coverage = settings.coverage ?? 'partial';
  const feeds = feedsFor(settings, dialect);
  const modes = (['none', 'total', 'drain'] as const).map((value) => ({
    value,
    label: t(`counterModes.${value}`),
    disabled: value === 'drain' && draft.feed !== 'schedule',
  }));

  const saving = useAction(
    async (_, changed: Partial<MappingSettings>) => {
      await changeMapping(mapping, changed);
      navigate('sync', { mapping });
      closeDialog();
      await reviewEngine(mapping);
    },
    { inline: true },
  );

  function submit() {
    setSubmitted(true);
    if (changed) void saving.run(changed);
  }

  async function openRecipe() {
    if (isChanged && !(await askToDiscard())) return;
    closeDialog();
    navigate('console', { tab: 'recipes', recipe: 'stamped' });
  }

  return (
    <SettingsDialog
      unsaved={isChanged}
      onClose={closeDialog}
      title={t('setup.title', { name: mapping })}
      size={900}
      firstPane="50%"
      saving={saving}
      remark={t(engine && isRunning(engine) ? 'setup.stops' : 'setup.savedTo')}
      act={t('setup.save')}
      onSubmit={submit}
    >
      <Radio.Group
        className={classes.column}
        label={t('setup.feed')}
        value={draft.feed}
        onChange={(picked) => change({ feed: feeds.find((feed) => feed === picked) })}
      >
        <Stack gap={6} mt={4}>
          {feeds.map((feed) => (
            <FeedOption key={feed} feed={feed} settings={settings} view={view} />
          ))}
        </Stack>
      </Radio.Group>
      <Stack gap="sm" className={classes.column}>
        <FeedFields
          table={tables.find(({ name }) => name === settings.table)}
          draft={draft}
          problems={submitted ? problems : {}}
          change={change}
          onRecipe={openRecipe}
        />
        {settings.truth === 'sql' && (
          <Note>{t(`setup.coverage.${spansRows(settings) && coverage === 'partial' ? 'evictOnly' : coverage}`)}</Note>
        )}
        {settings.truth === 'redis' && (
          <Select<Draft['counters']>
            label={t('fields.counters')}
            allowDeselect={false}
            data={modes}
            value={draft.counters}
            error={translated(feedMisfit(draft.feed, { ...settings, counters: draft.counters }))}
            onChange={(counters) => counters && change({ counters })}
          />
        )}
        {settings.truth === 'redis' && draft.counters !== 'drain' && (
          <Radio.Group
            label={t('onRestart.question')}
            description={t('onRestart.example')}
            value={draft.onRestart}
            onChange={(picked) => change({ onRestart: ON_RESTART.find((way) => way === picked) })}
          >
            <Stack gap={6} mt={6}>
              {ON_RESTART.map((way) => (
                <Radio
                  key={way}
                  value={way}
                  label={t(`onRestart.${way}`)}
                  disabled={way === 'add' && settings.layout === 'json'}
                />
              ))}
            </Stack>
          </Radio.Group>
        )}
      </Stack>
    </SettingsDialog>
  );
}

export function SetUpDialog({ mapping }: { mapping: string }) {
  const settings = useMappings()[mapping];
  return settings?.truth && <SetUpForm mapping={mapping} settings={settings} />;
}
