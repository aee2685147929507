import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { GuardCheck } from '../../../stores/redis/guarded-change.ts';
import type { Command } from '../../../stores/redis/store.ts';
import { labelOf, previewOf } from '../cells.ts';
import { gives } from '../images/commands.ts';
import { conflict, type EditStep, type Edits } from './editor.ts';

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
  if (!Number.isFinite(sum)) throw new KeyrowError('invalid', msg('keys.notHoldNumber', { key: labelOf(key) }));
  // The server adds in more digits than a double has.
  const within = Math.max(Math.abs(sum), Math.abs(Number(by))) * 1e-14;
  return { write: ['INCRBYFLOAT', key, utf8(by)], after: utf8(String(Number(sum.toPrecision(15)))), within };
}

export const stringEdits: Edits<'setString' | 'increment'> = {
  async setString(editor, { key, before, value }) {
    const state = await editor.open(key, 'string');
    if (state.length !== before.length) throw conflict(msg('keys.notHoldValueEdited', { key: labelOf(key) }));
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
