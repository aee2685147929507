import type { Workspace } from '../../workspace/workspace.ts';

/** Runs a stream with a signal that aborts however it ends: by the caller, by itself, or with the workspace. */
export async function* whileOpen<Event>(
  workspace: Workspace,
  signal: AbortSignal | undefined,
  stream: (open: AbortSignal) => AsyncIterable<Event>,
): AsyncGenerator<Event> {
  const ended = new AbortController();
  const open = AbortSignal.any([ended.signal, workspace.closing, ...(signal ? [signal] : [])]);
  try {
    if (!open.aborted) yield* stream(open);
  } finally {
    ended.abort();
  }
}
