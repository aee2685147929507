import { Button, Checkbox, Group, Progress, Stack, Text } from '@mantine/core';
import { useFocusReturn } from '@mantine/hooks';
import { Check, Undo2 } from 'lucide-react';
import { type MouseEvent, useState } from 'react';
import { type ChangeView, type Outcome, type PlanSummary, totalOf } from '../../../shared/changes.ts';
import { joined } from '../../../shared/messages/message.ts';
import { api } from '../../api/client.ts';
import { IconTextButton } from '../../ui/buttons.tsx';
import { useAction } from '../../ui/calls.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { PaneTabs } from '../../ui/PaneTabs.tsx';
import { type RowSource, usePagedRows } from '../../ui/paged-rows.ts';
import { EmptyState, ErrorState, Note } from '../../ui/states.tsx';
import { errorText, translated } from '../../ui/translated.ts';
import { useWorkspace } from '../workspace/store.ts';
import { ChangeList } from './ChangeList.tsx';
import { noteWrite, type PlanRequest, type Run, undoRun, usePlan, useSheet } from './open-plan.ts';
import { nameActs, ProblemList, Targets } from './parts.tsx';
import { t } from './text.ts';

interface Props {
  plan: string;
  changes: RowSource<ChangeView>;
  targets: PlanSummary['targets'];
  /** Whether it has been applied, so that `changes` are those that were made, and more may be left alone. */
  ended: boolean;
}

function PlanContents({ plan, changes, targets, ended }: Props) {
  const problems = usePagedRows((page, signal) => api.plans.problems({ plan, page }, { signal }), [plan], ended);
  const [picked, setPicked] = useState<string | null>(null);
  const onlyProblems = problems.total > 0 && changes.total === 0 && !changes.loading;
  const tab = picked ?? (onlyProblems ? 'problems' : 'changes');
  const empty = ended ? (
    <EmptyState title={t('noneMade')} />
  ) : (
    <EmptyState icon={Check} title={t('nothing')}>
      {t(problems.total > 0 ? 'nothingLeft' : 'nothingAdvice')}
    </EmptyState>
  );
  return (
    <PaneTabs
      value={tab}
      onChange={setPicked}
      tabs={[
        {
          id: 'changes',
          label: t(ended ? 'made' : 'changes'),
          count: changes.total,
          content: <ChangeList changes={changes} targets={targets} empty={empty} />,
        },
        problems.total > 0 && {
          id: 'problems',
          label: t('leftAlone'),
          count: problems.total,
          content: <ProblemList problems={problems} />,
        },
      ]}
    />
  );
}

/** How a run ended. Only one that did everything that it planned is green. */
function RunNote({ run: { outcome, complete }, error }: { run: Run; error: unknown }) {
  if (error) {
    return (
      <Note tone="danger" title={t('brokeOff')}>
        {errorText(error)} {t('partial')}
      </Note>
    );
  }
  if (!complete || !outcome) {
    return (
      <Note tone="warn" title={t('stopped')}>
        {t('partial')}
      </Note>
    );
  }
  const parts = [
    t('applied', { count: outcome.applied }),
    outcome.skipped > 0 && t('skipped', { count: outcome.skipped }),
    outcome.failed > 0 && t('failed', { count: outcome.failed }),
  ].filter(Boolean);
  return <Note tone={parts.length === 1 ? 'ok' : 'warn'} title={parts.join(' · ')} />;
}

export function PlanSheetHost() {
  const { sheet } = useSheet();
  useFocusReturn({ opened: sheet !== undefined });
  return sheet && <PlanSheet key={sheet.id} request={sheet} onClose={sheet.close} />;
}

const NOTHING_TO_DO: Outcome = { planned: 0, applied: 0, skipped: 0, failed: 0, run: null };

const handled = (outcome?: Outcome) => (outcome ? outcome.applied + outcome.skipped + outcome.failed : 0);

/** A click replaces the buttons, so the second of a double click would land on another. */
const ignoreRepeat = (event: MouseEvent) => event.detail > 1 && event.stopPropagation();

function PlanSheet({ request, onClose }: { request: PlanRequest; onClose(outcome?: Outcome): void }) {
  const [deletes, setDeletes] = useState(false);
  const { plan, progress, error, run, applying, replan } = usePlan(request, deletes);
  // Force is given for one plan: another has to be read and agreed to anew.
  const [forcedPlan, setForcedPlan] = useState<string>();
  const ended = run !== undefined && !applying.pending;
  const changes = usePagedRows(
    async (page, signal) =>
      plan ? api.plans[ended ? 'made' : 'changes']({ plan: plan.id, page }, { signal }) : { total: 0, rows: [] },
    [plan?.id, ended],
  );
  const { workspace } = useWorkspace();

  const summary = plan?.summary;
  const planned = summary ? totalOf(summary.counts) : 0;
  const held = summary?.needsForce ?? [];
  const force = plan !== undefined && forcedPlan === plan.id;
  const readOnly = summary?.targets.some(({ side }) => workspace?.[side]?.readOnly) ?? false;
  const first = changes.at(0);
  const undoable = ended && run.outcome?.run;
  const done = Math.min(planned, handled(run?.outcome));
  const close = () => applying.pending || onClose(plan && planned === 0 ? NOTHING_TO_DO : run?.outcome);
  const { forSkipped } = request;
  const skipped = run?.complete && run.outcome ? Math.min(run.outcome.skipped, planned - run.outcome.applied) : 0;
  const followUp = useAction(async (_, id: string) => {
    await forSkipped?.run(id).finally(noteWrite);
    close();
  });

  return (
    <Dialog
      opened
      onClose={close}
      title={summary ? translated(summary.title) : request.title}
      size="var(--kr-sheet-width)"
      zIndex={250}
      closeOnClickOutside={false}
      withCloseButton={false}
      classNames={{ content: 'sheet', body: 'fill' }}
    >
      <Stack gap="xs" px="md" flex="none">
        {summary && summary.targets.length > 0 && (
          <Group gap="xs" c="dimmed">
            {t('writesTo')} <Targets targets={summary.targets} />
          </Group>
        )}
        {request.offersDeletes && !run && (
          <Checkbox label={t('deletes')} checked={deletes} onChange={(event) => setDeletes(event.target.checked)} />
        )}
        {!run &&
          summary?.warnings.map((warning) => (
            <Note key={String(warning)} tone="warn">
              {translated(warning)}
            </Note>
          ))}
        {readOnly && <Note tone="warn">{t('readOnly')}</Note>}
        {!run && plan && held.length > 0 && (
          <Note tone="danger" title={t('needsForce')}>
            {translated(joined(held, '\n'))}
            <Checkbox
              mt={6}
              label={t('force')}
              checked={force}
              onChange={(event) => setForcedPlan(event.target.checked ? plan.id : undefined)}
            />
          </Note>
        )}
        <div role="status">{ended && <RunNote run={run} error={applying.error} />}</div>
      </Stack>

      {plan && (
        <PlanContents
          key={`${plan.id} ${ended}`}
          plan={plan.id}
          changes={changes}
          targets={plan.summary.targets}
          ended={ended}
        />
      )}
      {!plan && error !== undefined && <ErrorState title={t('planFailed')} error={error} onRetry={replan} />}
      {!plan && error === undefined && (
        <Stack flex={1} align="center" justify="center" gap="sm">
          <Progress w={280} size="sm" value={progress * 100} aria-label={t('progress')} />
          <Text c="dimmed">{t('planning')}</Text>
        </Stack>
      )}

      <div className="sheet-footer" onClickCapture={ignoreRepeat}>
        <Group flex={1} gap="sm" c="dimmed" className="figures" wrap="nowrap">
          {applying.pending && <Progress w={200} size="sm" value={(done / planned) * 100} aria-label={t('progress')} />}
          {applying.pending && t('applying', { done, planned })}
          {!run && planned > 0 && t('guarded')}
        </Group>
        {ended && (!run.complete || run.outcome?.applied !== planned) && (
          <Button onClick={replan}>{t('replan')}</Button>
        )}
        {ended && plan && forSkipped && skipped > 0 && (
          <Button loading={followUp.pending} onClick={() => followUp.run(plan.id)}>
            {forSkipped.label(skipped)}
          </Button>
        )}
        {undoable && (
          <IconTextButton
            icon={Undo2}
            label={t('undo')}
            onClick={() => {
              close();
              void undoRun(undoable);
            }}
          />
        )}
        {applying.pending && <Button onClick={applying.cancel}>{t('stop')}</Button>}
        {!applying.pending && (
          <Button data-autofocus autoFocus variant={ended ? 'filled' : 'default'} onClick={close}>
            {t(run || (plan && planned === 0) ? 'close' : 'cancel')}
          </Button>
        )}
        {!run && plan && planned > 0 && (
          <Button
            variant="filled"
            color={held.length > 0 || plan.summary.counts.delete || plan.summary.counts.evict ? 'red' : undefined}
            disabled={readOnly || (held.length > 0 && !force) || changes.loading}
            onClick={() => applying.run(plan.id, force)}
          >
            {nameActs(plan.summary.acts, first?.mapping !== undefined && first.member !== undefined)}
          </Button>
        )}
      </div>
    </Dialog>
  );
}
