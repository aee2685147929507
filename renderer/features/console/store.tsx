import { Stack, Text } from '@mantine/core';
import { create } from 'zustand';
import type { Exchange, RunEvent, RunMode } from '../../../shared/api/console.ts';
import { api } from '../../api/client.ts';
import { confirm } from '../../ui/confirm.tsx';
import { notifyError } from '../../ui/notify.ts';
import { errorText } from '../../ui/translated.ts';
import { guardUnsaved } from '../../ui/unsaved.ts';
import { useWorkspace } from '../workspace/store.ts';
import { t } from './text.ts';

const KEPT_RUNS = 100;

export interface Run {
  id: number;
  exchanges: Exchange[];
  /** Absent while it runs. */
  end?: Extract<RunEvent, { type: 'done' }> | { type: 'failed'; message: string };
}

type Pane = 'commands' | 'lua';

interface Console extends Record<Pane, Run[]> {
  draft: string;
  /** Blocks run from this page, oldest first, without passwords. */
  typed: string[];
  mode: RunMode;
  node?: string;
  script: { script: string; keys: string; args: string; readOnly: boolean };
  running?: AbortController;
  /** The running block is being stopped, which for a script can take seconds. */
  isCancelling: boolean;
  /** Grows when a run ends. */
  revision: number;
}

/** Outlives the screen, so a blocking command goes on waiting while another is looked at. */
export const useConsole = create<Console>(() => ({
  commands: [],
  lua: [],
  draft: '',
  typed: [],
  mode: 'separate',
  script: { script: "return redis.call('TYPE', KEYS[1])", keys: 'example', args: '', readOnly: false },
  isCancelling: false,
  revision: 0,
}));

guardUnsaved(() => {
  const { draft, script } = useConsole.getState();
  return draft.trim() !== '' || script.script !== useConsole.getInitialState().script.script;
});

useWorkspace.subscribe(({ workspace }, before) => {
  if (workspace?.id === before.workspace?.id) return;
  useConsole.getState().running?.abort();
  useConsole.setState({ commands: [], lua: [], typed: [], node: undefined });
});

export function cancel(): void {
  if (!useConsole.getState().running) return;
  useConsole.setState({ isCancelling: true });
  api.console.cancel().catch(notifyError);
}

function ask({ risks }: Extract<RunEvent, { type: 'ask' }>): Promise<boolean> {
  const distinct = [...new Map(risks.map((risk) => [risk.command, risk])).values()];
  return confirm({
    title: t('ask.title', { server: useWorkspace.getState().workspace?.redis.label ?? '' }),
    act: t('ask.act', {
      command: [...new Set(risks.map(({ command }) => command.split(' ')[0]?.toUpperCase()))].join(', '),
    }),
    danger: true,
    body: (
      <Stack gap="xs">
        {distinct.map(({ command, risk }) => (
          <div key={command}>
            <div className="mono">{command}</div>
            <Text c="dimmed">{t(`ask.${risk}`)}</Text>
          </div>
        ))}
      </Stack>
    ),
  });
}

type Send = (confirmed: boolean, signal: AbortSignal) => Promise<AsyncIterable<RunEvent>>;

let lastId = 0;

/** Adds a run to a pane and follows it to its end. Resolves to false if it was declined or refused before any reply. */
export async function execute(pane: Pane, send: Send): Promise<boolean> {
  const running = new AbortController();
  let run: Run = { id: ++lastId, exchanges: [] };
  const change = (runs: (runs: Run[]) => Run[]) => useConsole.setState((now) => ({ [pane]: runs(now[pane]) }));
  const update = (changed: Partial<Run>) => {
    run = { ...run, ...changed };
    change((runs) => runs.map((other) => (other.id === run.id ? run : other)));
  };
  const attempt = async (confirmed: boolean): Promise<void> => {
    for await (const event of await send(confirmed, running.signal)) {
      if (event.type === 'done') update({ end: event });
      else if (event.type === 'replies') update({ exchanges: [...run.exchanges, ...event.exchanges] });
      else if (await ask(event)) return attempt(true);
      else return change((runs) => runs.filter(({ id }) => id !== run.id));
    }
  };
  useConsole.setState({ running });
  change((runs) => [...runs, run].slice(-KEPT_RUNS));
  await attempt(false).catch((error) => update({ end: { type: 'failed', message: errorText(error) } }));
  useConsole.setState(({ revision }) => ({ running: undefined, isCancelling: false, revision: revision + 1 }));
  return run.exchanges.length > 0 || run.end?.type === 'done' || running.signal.aborted;
}
