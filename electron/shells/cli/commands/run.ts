import type { Command } from 'commander';
import { totalOf } from '../../../../shared/changes.ts';
import { KeyrowError, messageOf } from '../../../../shared/errors.ts';
import { counted } from '../../../../shared/wording.ts';
import { Engine, type EngineOutcome, type StartOptions } from '../../../features/sync/engine.ts';
import { type EngineSettings, hasEngine } from '../../../features/sync/saved-state.ts';
import { settingsOf } from '../../../workspace/mappings.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { addCommand, type CommonOptions, EXIT, untilInterrupted } from '../command.ts';
import { openForCommand } from '../open.ts';
import { printJson, printNote, printText } from '../output.ts';
import { loadServices } from '../with-workspace.ts';
import { waysOut, wordFor } from '../wording.ts';

type Options = CommonOptions & StartOptions;

const STATUS: Record<EngineOutcome, number> = {
  stopped: EXIT.done,
  parked: EXIT.remaining,
  held: EXIT.error,
  standby: EXIT.error,
  failed: EXIT.error,
};

const WAYS_OUT = 'To go on all the same, run again with --force. The Sync screen shows what that would change.';

function chosen(workspace: Workspace, names: string[]): [string, EngineSettings][] {
  const engines = [...new Set(names.length > 0 ? names : Object.keys(workspace.settings.mappings))].flatMap((name) => {
    const settings = settingsOf(workspace, name);
    if (hasEngine(settings)) return [[name, settings] satisfies [string, EngineSettings]];
    if (names.length === 0) return [];
    throw new KeyrowError('invalid', `Mapping "${name}" has no engine. Give it a sync block that names a feed.`);
  });
  if (engines.length === 0)
    throw new KeyrowError('invalid', 'No mapping has an engine. Give one a sync block that names a feed.');
  return engines;
}

/** Prints an engine's changes of state, its released pass and what it parks, each once. */
function printer({ json }: Options) {
  const shown = { state: '', run: '', parked: 0 };
  const listed = new Set<string>();

  async function listParked(engine: Engine): Promise<void> {
    const parked = await engine.readSaved();
    const lost = parked.filter(({ id, asks }) => asks?.question === 'keyLost' && !listed.has(id));
    for (const { id, kind, label, reason, asks } of parked) {
      if (listed.has(id)) continue;
      listed.add(id);
      if (json)
        printJson({ type: 'parked', mapping: engine.name, kind, label, reason, choices: asks?.choices.map(wordFor) });
      else
        printText(`${engine.name}: parked ${label}: ${reason}${asks ? ` ${waysOut(engine.name, asks.choices)}` : ''}`);
    }
    if (lost.length === 0) return;
    const review = `keyrow parked ${engine.name} --choose ${wordFor('deleteRow')}`;
    printNote(`keyrow: ${engine.name}: ${counted(lost.length, 'row')} lost a key unheard. To review: ${review}`);
  }

  let listing = Promise.resolve();
  const list = (engine: Engine) => {
    listing = listing.then(() => listParked(engine)).catch((error) => printNote(`${engine.name}: ${messageOf(error)}`));
    return listing;
  };

  function print(engine: Engine): void {
    const { mapping, state, reason, releasedRun: run, parked } = engine.status;
    if (run && run !== shown.run) {
      if (json) printJson({ type: 'released', mapping, run });
      else printText(`${mapping}: the released pass can be undone with: keyrow undo ${run}`);
    }
    if (`${state} ${reason}` !== shown.state) {
      if (json) printJson({ type: 'state', mapping, state, reason: reason ?? null });
      else printText(`${mapping}: ${state}${reason && state !== 'stopped' ? `. ${reason}` : ''}`);
      if (state === 'stopped' && reason) printNote(`keyrow: ${mapping}: ${reason}`);
      if (state === 'held') printNote(`keyrow: ${mapping} is held. ${WAYS_OUT}`);
    }
    if (parked !== shown.parked) list(engine);
    Object.assign(shown, { state: `${state} ${reason}`, run, parked });
  }

  async function conclude(engine: Engine): Promise<void> {
    const { mapping, written, parked, releasedRun } = engine.status;
    await (parked > 0 ? list(engine) : listing);
    const applied = totalOf(written);
    if (json) printJson({ type: 'summary', mapping, applied, failed: parked, run: releasedRun ?? null });
    else printText(`${mapping}: wrote ${counted(applied, 'record')}${parked > 0 ? `, ${parked} parked` : ''}`);
  }

  return { print, conclude };
}

async function run(names: string[], options: Options): Promise<void> {
  const interrupted = untilInterrupted();
  const workspace = await openForCommand(options);
  try {
    const { sources } = await loadServices(workspace);
    const runs = chosen(workspace, names).map(([name, settings]) => {
      const { print, conclude } = printer(options);
      return { engine: new Engine(sources, name, settings, print), conclude };
    });
    if (interrupted.aborted) return;
    const stopAll = () => void Promise.all(runs.map(({ engine }) => engine.stop()));
    interrupted.addEventListener('abort', stopAll);
    const statuses = runs.map(async ({ engine, conclude }) => {
      const outcome = await engine.start(options);
      // A service that ran on without one of its engines would look healthy.
      if (outcome === 'failed' && !options.once) stopAll();
      await conclude(engine);
      return outcome === 'stopped' && options.once && interrupted.aborted ? EXIT.remaining : STATUS[outcome];
    });
    process.exitCode = Math.max(...(await Promise.all(statuses)));
  } finally {
    await workspace.close();
  }
}

export function register(program: Command): void {
  addCommand(program, 'run [mapping...]', 'run engines until interrupted')
    .option('--once', 'catch up and exit; a schedule runs now')
    .option('--force', 'release an engine that is held as it starts')
    .action(run);
}
