import { itemAt } from '../../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import type { ChangeView } from '../../../../shared/changes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { SetStrings, SetStringsResult } from '../../../../shared/keys/edits.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { GuardCheck } from '../../../stores/redis/guarded-change.ts';
import { shareSlot } from '../../../stores/redis/sharding.ts';
import type { Argument, Command } from '../../../stores/redis/store.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { labelOf, previewOf } from '../cells.ts';
import { gives } from '../images/commands.ts';
import { isOversized } from '../images/read.ts';
import { clockSkew, type KeyState, statesOf, ttlOf } from '../key-state.ts';
import { orThrow } from '../replies.ts';
import { conflict, Editor, type EditStep, type Edits, momentOf } from './editor.ts';

const INTEGER = /^-?\d+$/;
/** Redis takes nothing longer for a number. */
const NUMBER_BYTES = 5120;

const replacing = (key: Bytes, from: Bytes, to: Bytes): EditStep => ({
  checks: [gives(['GET', key], from)],
  writes: [['SET', key, to, 'KEEPTTL']],
});

/** The command for a step, and what it gives if nobody else counts meanwhile. */
function stepOf(key: Bytes, before: Bytes, by: string): { write: Command; after: Bytes; within?: number } {
  if (INTEGER.test(before) && INTEGER.test(by)) {
    const write: Command = by === '1' ? ['INCR', key] : ['INCRBY', key, utf8(by)];
    return { write, after: utf8(String(BigInt(before) + BigInt(by))) };
  }
  const sum = Number(before || Number.NaN) + Number(by);
  if (!Number.isFinite(sum)) throw new KeyrowError('invalid', msg('keys.notNumber', { key: labelOf(key) }));
  // The server adds in more digits than a double has.
  const within = Math.max(Math.abs(sum), Math.abs(Number(by))) * 1e-14;
  return { write: ['INCRBYFLOAT', key, utf8(by)], after: utf8(String(Number(sum.toPrecision(15)))), within };
}

export const stringEdits: Edits<'setString' | 'increment'> = {
  async setString(editor, { key, before, value }) {
    const state = await editor.open(key, 'string');
    if (state.length !== before.length) throw conflict(msg('keys.valueChanged', { key: labelOf(key) }));
    return editor.applyInside('keys.edit', state, {
      fields: [{ name: 'value', before: previewOf(before), after: previewOf(value) }],
      forward: replacing(key, before, value),
      backward: replacing(key, value, before),
    });
  },

  /** Not guarded on the value, so that it adds to a counter that others are counting on. Undo is. */
  async increment(editor, { key, by }) {
    const state = await editor.open(key, 'string');
    const before = await editor.redis.call<Bytes>('GETRANGE', key, 0, NUMBER_BYTES);
    const { write, after, within } = stepOf(key, before, by);
    const unchanged: GuardCheck = { read: ['GET', key], reply: after, numeric: within !== undefined, within };
    return editor.applyInside(msg('keys.increment', { by, key: labelOf(key) }), state, {
      fields: [{ name: 'value', before, after }],
      forward: { checks: [], writes: [write] },
      backward: { ...replacing(key, after, before), checks: [unchanged] },
    });
  },
};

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
    throw new KeyrowError('invalid', msg('keys.needSameHashTag'));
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
