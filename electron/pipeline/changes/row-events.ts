import { setTimeout as sleep } from 'node:timers/promises';
import { KeyrowError, wordingOf } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { compileMapping, requireSql, settingsOf } from '../../workspace/mappings.ts';
import { FollowedMapping } from './followed-mapping.ts';
import { preciseNow } from './precise-now.ts';
import { changesIn, type SeenChange } from './seen-change.ts';
import type { Sources } from './sources.ts';

const RETRY_MS = 500;

/** A time in which rows may have changed unreported. */
interface RowGap {
  from: number;
  /** Absent while it lasts; the gap is reported again when it ends. Equal to `from` for a change without rows. */
  to?: number;
  reason: Message;
  /** Set if it concerns one mapping only. */
  mapping?: string;
  /** The rows were reported, and only their records are unknown. */
  areRowsHeard?: boolean;
}

export interface RowListener {
  change(change: SeenChange): void;
  gap(gap: RowGap): void;
}

/** Calls `opened` once the log is being read. Resolves, with the reason, if the mappings must be compiled afresh. */
async function subscribe(
  { workspace, log }: Sources,
  names: string[],
  listener: RowListener,
  opened: () => void,
  signal: AbortSignal,
) {
  const sql = requireSql(workspace);
  const follow = async (name: string) =>
    FollowedMapping.open(sql, await compileMapping(sql, name, settingsOf(workspace, name)));
  const followed = await Promise.all(names.map(follow));
  const end = await log().end();
  signal.throwIfAborted();

  let stop = () => {};
  return new Promise<Message>((resolve, reject) => {
    const unsubscribe = log().listen(
      {
        tables: followed.flatMap(({ tables }) => tables),
        event(event) {
          for (const table of followed) {
            for (const change of changesIn(event, table)) listener.change(change);
            const { missed, areRowsHeard, reshaped } = table.effectOfEvent(event);
            const now = preciseNow();
            if (missed) listener.gap({ from: now, to: now, reason: missed, mapping: table.mapping.name, areRowsHeard });
            if (reshaped) resolve(reshaped);
          }
        },
        reached: opened,
        failed: reject,
      },
      end,
    );
    stop = () => {
      unsubscribe();
      reject(signal.reason);
    };
    signal.addEventListener('abort', stop);
  }).finally(() => {
    stop();
    signal.removeEventListener('abort', stop);
  });
}

/**
 * Reports the log's changes to the tables of some mappings from now on, with or without an engine, and changes no
 * data. Rejects, with the reason and the fix, where the log cannot be read. After that it reconnects by itself.
 */
export async function listenToRows(
  sources: Sources,
  mappings: string[],
  listener: RowListener,
): Promise<{ close(): void }> {
  const { workspace } = sources;
  const lack = (await sources.log().check()).find(({ status }) => status === 'failed');
  if (lack) throw new KeyrowError('refused', msg('changes.cannotFollowLog', { detail: lack.detail, fix: lack.fix }));

  const closing = new AbortController();
  const { signal } = closing;
  const close = () => closing.abort();
  workspace.onClose(close);

  return new Promise((resolve, reject) => {
    let heardAt: number | undefined;
    let gap: RowGap | undefined;
    const opened = () => {
      if (heardAt === undefined) resolve({ close });
      heardAt = preciseNow();
      if (gap) listener.gap({ ...gap, to: heardAt });
      gap = undefined;
    };
    const keepListening = async () => {
      while (!signal.aborted) {
        const reason = await subscribe(sources, mappings, listener, opened, signal).catch((error) => {
          if (heardAt === undefined) throw error;
          return wordingOf(error);
        });
        if (!gap && !signal.aborted) {
          gap = { from: heardAt ?? preciseNow(), reason };
          listener.gap(gap);
        }
        await sleep(RETRY_MS, undefined, { signal });
      }
    };
    keepListening().catch(reject);
  });
}
