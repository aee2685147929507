import type { Choice } from '../../shared/engines.ts';
import { sortRows } from '../../shared/sorting.ts';
import { counterGrid } from '../features/sync/counters/grid.ts';
import { cursorsOf } from '../features/sync/cursors.ts';
import type { Engine } from '../features/sync/engine.ts';
import { refsOffering } from '../features/sync/parking.ts';
import { checkEngine } from '../features/sync/preflight.ts';
import { pause } from '../features/sync/waiting.ts';
import { addFlags } from '../pipeline/changes/key-events-flags.ts';
import { Answers } from '../pipeline/repair/answers.ts';
import { planChoice } from '../pipeline/repair/plan-repair.ts';
import { bindMapping, recentMapping, requireSql } from '../workspace/mappings.ts';
import { handle } from './handle.ts';
import { withProgress } from './progress.ts';
import type { Services } from './services.ts';

const CURSOR_EVERY_MS = 1000;

const engineOf = ({ engines }: Services, { mapping }: { mapping: string }) => engines().named(mapping);

async function chosenRefs(engine: Engine, { ids, choice }: { ids: string[]; choice: Choice }) {
  const chosen = new Set(ids);
  return refsOffering(
    (await engine.readSaved()).filter(({ id }) => chosen.has(id)),
    choice,
  );
}

export const syncHandlers = {
  states: handle.sync.states.handler(({ context, signal }) => {
    const engines = context.engines();
    return engines.changed.follow(() => engines.states, signal);
  }),

  samples: handle.sync.samples.handler(({ context, input, signal }) => {
    const engines = context.engines();
    const samples = () => engines.find(input.mapping)?.meter.samples ?? [];
    return engines.changed.follow(samples, signal);
  }),

  preflight: handle.sync.preflight.handler(({ context, input }) => {
    const engine = context.engines().find(input.mapping);
    return checkEngine(context.workspace, input.mapping, engine?.allowsReplica);
  }),

  preview: handle.sync.preview.handler(async function* ({ context, input, signal }) {
    const steps = engineOf(context, input).preview(signal);
    yield { type: 'preview' as const, preview: yield* withProgress(steps) };
  }),

  addNotificationFlags: handle.sync.addNotificationFlags.handler(({ context, input }) =>
    addFlags(context.redis, input.flags),
  ),

  start: handle.sync.start.handler(({ context, input }) => {
    const engine = engineOf(context, input);
    if (input.allowReplica) engine.allowsReplica = true;
    if (input.release) engine.release(input.release.preview, input.release.coversLater);
    else engine.start();
  }),
  stop: handle.sync.stop.handler(({ context, input }) => engineOf(context, input).stop()),
  runNow: handle.sync.runNow.handler(({ context, input }) => engineOf(context, input).runNow()),
  retry: handle.sync.retry.handler(({ context, input }) => engineOf(context, input).retry(input.ids)),

  parked: handle.sync.parked.handler(async ({ context, input }) => {
    const { sort } = input;
    const saved = await engineOf(context, input).readSaved();
    const parked = sort
      ? sortRows(saved, (entry) => (sort.by === 'at' ? entry.at : String(entry[sort.by])), sort.descending)
      : saved;
    const { offset, limit } = input.page;
    return {
      total: parked.length,
      rows: parked.slice(offset, offset + limit).map(({ record, ...shown }) => ({ ...shown, ref: record?.ref })),
    };
  }),

  questions: handle.sync.questions.handler(async ({ context, input }) =>
    (await engineOf(context, input).readSaved()).flatMap(({ id, asks }) => (asks ? { id, asks } : [])),
  ),

  answer: handle.sync.answer.handler(async ({ context, input }) => {
    const engine = engineOf(context, input);
    const refs = await chosenRefs(engine, input);
    await new Answers(requireSql(context.workspace), engine.settings).give(refs, input.choice);
  }),

  planChoice: handle.sync.planChoice.handler(async function* ({ context, input, signal }) {
    const { workspace } = context;
    const refs = await chosenRefs(engineOf(context, input), input);
    yield* context.plans.preview(
      planChoice(workspace, await bindMapping(workspace, input.mapping), input.choice, { refs, signal }),
    );
  }),

  cursors: handle.sync.cursors.handler(async function* ({ context, input, signal }) {
    while (!signal?.aborted) {
      const cursors = await cursorsOf(context.redis, context.engines().all, input.key);
      yield cursors;
      if (cursors.length === 0) return;
      await pause(CURSOR_EVERY_MS, signal);
    }
  }),

  counters: handle.sync.counters.handler(async ({ context, input, signal }) =>
    counterGrid(await recentMapping(context.workspace, input.mapping), signal),
  ),
};
