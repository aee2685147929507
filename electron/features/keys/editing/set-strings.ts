import { itemAt } from '../../../../shared/batches.ts';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { ChangeView } from '../../../../shared/changes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { SetStrings, SetStringsResult } from '../../../../shared/keys/edits.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { shareSlot } from '../../../stores/redis/sharding.ts';
import type { Argument, Command } from '../../../stores/redis/store.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { labelOf, previewOf } from '../cells.ts';
import { gives } from '../images/commands.ts';
import { isOversized } from '../images/read.ts';
import { type KeyState, statesOf, ttlOf } from '../key-state.ts';
import { orThrow } from '../replies.ts';
import { clockSkew } from '../server.ts';
import { Editor, momentOf } from './editor.ts';

interface Setting extends KeyState {
  old: Bytes | null;
  value: Bytes;
}

function assertReplaceable(state: KeyState): void {
  orThrow(state.failure);
  if (state.type !== 'none' && (state.type !== 'string' || isOversized(state))) {
    const key = labelOf(state.key);
    throw new KeyrowError(
      'refused',
      state.type === 'string'
        ? msg('keys.holdsValueTooLarge', { key })
        : msg('keys.holdsOtherType', { key, type: state.type }),
    );
  }
}

function restore({ key, old, expiresAt }: Setting, skew: number): Command[] {
  if (old === null) return [['DEL', key]];
  const set: Command = ['SET', key, old];
  return expiresAt === undefined ? [set] : [set, ['PEXPIREAT', key, expiresAt + skew]];
}

function viewOf(settings: Setting[], expiresAt: number | undefined | 'keep'): ChangeView {
  const first = settings.find(({ old }) => old !== null) ?? itemAt(settings, 0);
  return {
    action: 'write',
    key: settings.map(({ key }) => labelOf(key)).join(', '),
    fields: settings.map(({ key, old, value }) => ({
      name: settings.length > 1 ? labelOf(key) : 'value',
      before: old === null ? undefined : previewOf(old),
      after: previewOf(value),
    })),
    ttl: {
      before: first.old === null ? undefined : ttlOf(first),
      after: ttlOf(expiresAt === 'keep' ? first : { expiresAt }),
    },
  };
}

/** `SET` and `MSET` with their options, as one atomic change. */
export async function setStrings(
  workspace: Workspace,
  { pairs, condition, expiry }: SetStrings,
): Promise<SetStringsResult> {
  const { redis } = workspace;
  const keys = pairs.map(([key]) => key);
  if (new Set(keys).size < keys.length) throw new KeyrowError('invalid', msg('keys.nameEachKeyOnce'));
  if (!(await shareSlot(redis, keys))) {
    throw new KeyrowError('invalid', msg('keys.clusterKeysSet'));
  }
  const states = await statesOf(redis, keys);
  states.forEach(assertReplaceable);
  const previous = await redis.call<(Bytes | null)[]>('MGET', ...keys);
  if (condition && previous.some((value) => (value === null) === (condition === 'XX'))) return { run: null, previous };

  const expiresAt = expiry === 'keep' ? expiry : momentOf(expiry);
  const lasting: Argument[] = typeof expiresAt === 'number' ? ['PX', Math.max(1, expiresAt - Date.now())] : [];
  const option: Argument[] = expiresAt === 'keep' ? ['KEEPTTL'] : lasting;
  const skew = await clockSkew(redis);
  const settings = states.map((state, at) => ({ ...state, old: itemAt(previous, at), value: itemAt(pairs, at)[1] }));
  const named = { key: itemAt(keys, 0), otherKeys: keys.slice(1) };
  const run = await new Editor(workspace).apply(
    msg('keys.set', { detail: keys.length > 1 ? msg('keys.strings', { count: keys.length }) : labelOf(named.key) }),
    {
      side: 'redis',
      view: viewOf(settings, expiresAt),
      forward: {
        ...named,
        checks: settings.map(({ key, old }) => gives(['GET', key], old)),
        writes: settings.map(({ key, value }) => ['SET', key, value, ...option]),
      },
      backward: {
        ...named,
        checks: settings.map(({ key, value }) => gives(['GET', key], value)),
        writes: settings.flatMap((setting) => restore(setting, skew)),
      },
    },
  );
  return { run, previous };
}
