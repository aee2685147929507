import { itemAt } from '../../../shared/batches.ts';
import type { ChangeView, Outcome } from '../../../shared/changes.ts';
import { count } from '../../../shared/wording.ts';
import { viewOf } from '../../pipeline/history/change.ts';
import { applyPlan, assertApplicable, outcomeOf } from '../../pipeline/repair/apply.ts';
import type { Plan, Planning } from '../../pipeline/repair/plan.ts';
import { EXIT } from './command.ts';
import { printJson, printNote, printTable, printText } from './output.ts';
import { withProgress } from './progress.ts';
import { actionCounts, moreLines, recordName, TABLE_LINES, valueText } from './wording.ts';

export interface PlanOptions {
  json?: boolean;
  apply?: boolean;
  force?: boolean;
}

export const workOut = (label: string, planning: Planning): Promise<Plan> =>
  withProgress(label, async (report) => {
    for (;;) {
      const step = await planning.next();
      if (step.done) return step.value;
      report(step.value);
    }
  });

const actionLine = ({
  mapping = null,
  key,
  member,
  action,
  fields,
}: Omit<ChangeView, 'mapping'> & { mapping?: string | null }) => ({
  type: 'action',
  mapping,
  key,
  member,
  action,
  fields,
});

const ttlText = (ms?: number | null): string => (typeof ms === 'number' ? `${count(Math.round(ms / 1000))} s` : 'none');

function changeLines(view: ChangeView): string[][] {
  const { act: action = view.action, key, member, fields, ttl } = view;
  const name = recordName(key, member);
  if (action === 'expire' || action === 'persist')
    return [[action, name, 'TTL', ttlText(ttl?.before), ttlText(ttl?.after)]];
  const isWhole =
    fields.every(({ before }) => before === undefined) || fields.every(({ after }) => after === undefined);
  if (isWhole && fields.length !== 1) return [[action, name, `${fields.length} fields`, '', '']];
  return fields.map((field, index) => {
    const [before, after] = [field.before && String(field.before), field.after && String(field.after)];
    const start = index ? ['', ''] : [action, name];
    return [...start, String(field.name), valueText(before, after), valueText(after, before)];
  });
}

function printPreview(plan: Plan): void {
  const { title, targets, acts } = plan.summary;
  const { total, rows } = plan.changes.pageOf({ offset: 0, limit: TABLE_LINES }, viewOf);
  if (total === 0) {
    printText(`${title}: nothing to change.`);
    return;
  }
  printText(`${title}, on ${targets.map((target) => target.server).join(' and ')}: ${actionCounts(acts)}`);
  printTable(['ACTION', 'KEY', 'FIELD', 'BEFORE', 'AFTER'], rows.flatMap(changeLines));
  if (total > rows.length) printText(moreLines(total - rows.length));
}

function printEnding(plan: Plan, { planned, applied, skipped, failed, run }: Outcome, { apply }: PlanOptions): void {
  const { total, rows } = plan.problems.page({ offset: 0, limit: TABLE_LINES });
  if (total > 0)
    printTable(
      ['LEFT', 'KEY', 'REASON'],
      rows.map(({ outcome, key, member, reason }) => [outcome, recordName(key, member), reason]),
    );
  if (total > rows.length) printText(moreLines(total - rows.length));
  if (planned === 0) return;
  const tally = `${count(applied)} applied, ${count(skipped)} skipped, ${count(failed)} failed.`;
  printText(apply ? tally : 'Nothing was written. Add --apply to make these changes.');
  if (run) printText(`To take it back: keyrow undo ${run} --apply`);
}

async function runPlan(
  plan: Plan,
  mapping: string | null,
  options: PlanOptions,
  signal: AbortSignal,
): Promise<Outcome> {
  const { json, apply, force } = options;
  if (!json) printPreview(plan);
  else if (!apply)
    for (const changes of plan.changes.batches()) printJson(...changes.map(({ view }) => actionLine(view)));
  for (const warning of plan.warnings) printNote(`Warning: ${warning}`);
  for (const reason of force ? [] : plan.needsForce) printNote(`Needs --force: ${reason}`);

  const outcome = !apply
    ? outcomeOf(plan)
    : await withProgress('Writing', (report) =>
        applyPlan(plan, {
          force,
          signal,
          onBatch({ changes, results, outcome: { applied, planned } }) {
            report(applied / planned);
            if (json)
              printJson(
                ...changes.map(({ view }, at) => ({ ...actionLine(view), outcome: itemAt(results, at).outcome })),
              );
          },
        }),
      );

  if (!json) printEnding(plan, outcome, options);
  else {
    for (const problems of plan.problems.batches())
      printJson(...problems.map((problem) => ({ type: 'problem', ...problem })));
    printJson({ type: 'summary', mapping, ...outcome });
  }
  return outcome;
}

/** Previews plans, or applies them. If any one would be refused, none is applied. Resolves to the exit status. */
export async function runPlans(
  plans: { mapping: string | null; plan: Plan }[],
  options: PlanOptions,
  signal: AbortSignal,
): Promise<number> {
  for (const { plan } of options.apply ? plans : []) assertApplicable(plan, options.force ?? false);
  let remaining = 0;
  for (const { mapping, plan } of plans) {
    const { planned, applied } = await runPlan(plan, mapping, options, signal);
    remaining += planned - applied + plan.problems.length;
    signal.throwIfAborted();
  }
  return remaining > 0 ? EXIT.remaining : EXIT.done;
}
