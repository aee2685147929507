import { KeyrowError } from '../../../shared/errors.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { type BoundMapping, bindMapping, scanOnceFor } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type CommonOptions, untilInterrupted } from './command.ts';
import { openForCommand } from './open.ts';

/** Resolves to the exit status. */
type Work<Open> = (open: Open, signal: AbortSignal) => Promise<number>;

/** Runs a command on its connections, and closes them. */
export async function withOpen<Open extends { close(): Promise<void> }>(
  opening: Promise<Open>,
  work: Work<Open>,
): Promise<void> {
  const open = await opening;
  const signal = untilInterrupted();
  try {
    process.exitCode = await work(open, signal);
  } catch (error) {
    throw signal.aborted && !(error instanceof KeyrowError) ? signal.reason : error;
  } finally {
    await open.close();
  }
}

export const withWorkspace = (options: CommonOptions, work: Work<Workspace>): Promise<void> =>
  withOpen(openForCommand(options), work);

/** Loaded on demand, so that a command without features, such as `diff`, starts sooner. */
export const loadServices = async (workspace: Workspace) =>
  (await import('../../api/services.ts')).createServices(workspace);

/**
 * The named mappings, or else all that the command applies to. Each is checked before any is used. For `onePass`
 * they share one scan of Redis, and so never see a key that is made later.
 */
export async function chooseMappings(
  workspace: Workspace,
  names: string[],
  {
    applies = () => true,
    onePass,
    signal,
  }: { applies?(settings: MappingSettings): boolean; onePass?: boolean; signal?: AbortSignal } = {},
): Promise<BoundMapping[]> {
  const all = Object.entries(workspace.settings.mappings);
  if (names.length === 0 && all.length === 0) {
    throw new KeyrowError(
      'invalid',
      `${workspace.path} has no mappings. Add one in the window, or run keyrow suggest.`,
    );
  }
  const applicable = all.filter(([, settings]) => applies(settings));
  // With none that applies, the first is let through to say why.
  const chosen = names.length > 0 ? new Set(names) : (applicable.length > 0 ? applicable : all).map(([name]) => name);
  const redis = onePass ? await scanOnceFor(workspace, [...chosen], signal) : workspace.redis;
  const bound: BoundMapping[] = [];
  for (const name of chosen) bound.push(await bindMapping(workspace, name, { redis }));
  return bound;
}
