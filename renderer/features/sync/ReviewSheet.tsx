import { Box, Button, Checkbox, Group, Progress, Stack, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { Check as CheckIcon } from 'lucide-react';
import { useState } from 'react';
import { type PlanSummary, totalOf } from '../../../shared/changes.ts';
import type { Check, PassPreview } from '../../../shared/engines.ts';
import { sharesKey } from '../../../shared/settings/mapping.ts';
import { api } from '../../api/client.ts';
import { type Call, useCall, useStream } from '../../ui/calls.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { PaneTabs } from '../../ui/PaneTabs.tsx';
import { EmptyState, ErrorState, LoadingState, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { CheckList } from '../doctor/CheckList.tsx';
import { settingsOf } from '../mappings/store.ts';
import { ChangeList } from '../plans/ChangeList.tsx';
import { nameActs, ProblemList, Targets } from '../plans/parts.tsx';
import { useOpenWorkspace } from '../workspace/store.ts';
import { closeDialog, goOn, isRunning, useEngine } from './store.ts';
import { t } from './text.ts';

const usePreflight = (mapping: string): Call<Check[]> =>
  useCall((signal) => api.sync.preflight({ mapping }, { signal }), [mapping]);

/** Every check, or the failure to make them. */
function Preflight({ checks: { data, error, loading, reload } }: { checks: Call<Check[]> }) {
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (!data) return <LoadingState label={t('checks.running')} />;
  return (
    <Box p="md" className="scroll">
      <CheckList checks={data} onFixed={reload} />
      <Button mt="sm" loading={loading} onClick={reload}>
        {t('checks.again')}
      </Button>
    </Box>
  );
}

export function PreflightTab({ mapping }: { mapping: string }) {
  return <Preflight checks={usePreflight(mapping)} />;
}

const sourceOf = <Row,>(rows: Row[]) => ({ total: rows.length, at: (index: number) => rows[index] });

function Contents({ preview, targets }: { preview: PassPreview; targets: PlanSummary['targets'] }) {
  const { records, counts, changes, problems, problemCount } = preview;
  const [tab, setTab] = useState<string | null>(changes.length === 0 && problemCount > 0 ? 'problems' : 'changes');
  const empty = <EmptyState icon={CheckIcon} {...t.withAdvice('sheet.inStep', { count: records })} />;
  return (
    <PaneTabs
      value={tab}
      onChange={setTab}
      tabs={[
        {
          id: 'changes',
          label: t('sheet.changes'),
          count: totalOf(counts),
          content: <ChangeList changes={sourceOf(changes)} targets={targets} empty={empty} />,
        },
        problemCount > 0 && {
          id: 'problems',
          label: t('sheet.problems'),
          count: problemCount,
          content: <ProblemList problems={sourceOf(problems)} />,
        },
      ]}
    />
  );
}

function Comparing({ progress }: { progress: number }) {
  return (
    <EmptyState title={t('sheet.comparing')}>
      <Progress w={280} value={progress * 100} aria-label={t('passProgress')} />
    </EmptyState>
  );
}

/** The preflight, then a full pass as it would be now. Starting need not wait for that: a hold still stops harm. */
export function ReviewSheet({ mapping }: { mapping: string }) {
  const engine = useEngine(mapping);
  const checks = usePreflight(mapping);
  const [allowReplica, setAllowReplica] = useInputState(false);
  const unmet = checks.data?.filter(({ status }) => status !== 'passed') ?? [];
  const isReady =
    checks.data !== undefined && unmet.every((check) => check.status === 'warning' || check.needsReplicaConsent);
  const replica = unmet.find((check) => check.needsReplicaConsent);
  const warnings = unmet.filter(({ status }) => status === 'warning');
  const pass = useStream(isReady ? (signal) => api.sync.preview({ mapping }, { signal }) : null, [mapping]);
  const preview = pass.data?.type === 'preview' ? pass.data.preview : undefined;
  const acts = nameActs(preview?.counts ?? {}, sharesKey(settingsOf(mapping)?.layout));
  const side = engine?.to ?? 'sql';
  const targets = [{ side, server: useOpenWorkspace()[side]?.label ?? '' }];
  const running = engine !== undefined && isRunning(engine);
  const [agreed, setAgreed] = useInputState(false);
  const [coversLater, setCoversLater] = useInputState(false);
  const hold = running ? undefined : preview?.hold;

  function start() {
    closeDialog();
    void goOn(mapping, { release: hold && preview && { preview: preview.id, coversLater }, allowReplica });
  }

  return (
    <Dialog
      opened
      onClose={closeDialog}
      title={t(running ? 'sheet.runningTitle' : 'sheet.title', { name: mapping })}
      size="var(--kr-sheet-width)"
      classNames={{ content: 'sheet', body: 'fill' }}
    >
      {!isReady && <Preflight checks={checks} />}
      {isReady && (
        <>
          <Stack gap="xs" px="md" pb="xs">
            <Group gap="xs" c="dimmed">
              {t('sheet.writesTo')} <Targets targets={targets} />
            </Group>
            {warnings.length > 0 && <CheckList checks={warnings} onFixed={checks.reload} />}
            {unmet.length === 0 && <Note tone="ok">{t('checks.passed')}</Note>}
            {replica && (
              <Note tone="danger" title={t('sheet.replicaTitle')}>
                {translated(replica.detail)} {t('sheet.replicaAdvice')}
                <Checkbox mt={6} label={t('sheet.allowReplica')} checked={allowReplica} onChange={setAllowReplica} />
              </Note>
            )}
            {hold && (
              <Note tone="warn" title={t('sheet.holdTitle')}>
                {translated(hold.reason)} {t('sheet.undoable')}
                <Checkbox mt={6} label={t('sheet.agree')} checked={agreed} onChange={setAgreed} />
                {engine?.hold?.unshown && (
                  <Checkbox mt={6} label={t('sheet.coversLater')} checked={coversLater} onChange={setCoversLater} />
                )}
              </Note>
            )}
          </Stack>
          {pass.error ? (
            <ErrorState error={pass.error} onRetry={pass.reload} />
          ) : (
            preview && <Contents preview={preview} targets={targets} />
          )}
          {!pass.error && !preview && <Comparing progress={pass.data?.type === 'progress' ? pass.data.progress : 0} />}
        </>
      )}
      <Group gap="xs" wrap="nowrap" className="sheet-footer">
        <Text c="dimmed" flex={1}>
          {checks.data && !isReady && t('sheet.blocked')}
          {acts && !hold && `${t('sheet.would', { acts: acts.toLowerCase() })} `}
          {preview &&
            preview.changes.length < totalOf(preview.counts) &&
            t('sheet.shown', { count: preview.changes.length })}
        </Text>
        <Button onClick={closeDialog}>{t('close')}</Button>
        {!running && (
          <Button
            variant="filled"
            color={hold && 'red'}
            disabled={!isReady || (hold && !agreed) || (replica && !allowReplica)}
            onClick={start}
          >
            {hold ? t('sheet.release', { acts }) : t('sheet.start')}
          </Button>
        )}
      </Group>
    </Dialog>
  );
}
