import { randomUUID } from 'node:crypto';
import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import type { Command } from '../../../stores/redis/store.ts';
import { previewOf } from '../cells.ts';
import { gives } from '../images/commands.ts';
import type { EditStep, Edits } from './editor.ts';

const holding = (key: Bytes, index: number, value: Bytes | null) => gives(['LINDEX', key, index], value);

export const listEdits: Edits<'push' | 'setItem' | 'removeItem'> = {
  async push(editor, { key, end, value }) {
    const state = await editor.open(key, 'list');
    const [push, pop, index] = end === 'head' ? (['LPUSH', 'LPOP', 0] as const) : (['RPUSH', 'RPOP', -1] as const);
    const longer = gives(['LLEN', key], (state.length ?? 0) + 1);
    return editor.applyInside('keys.addItem', state, {
      fields: [{ name: end, after: previewOf(value) }],
      forward: { checks: [], writes: [[push, key, value]] },
      backward: { checks: [longer, holding(key, index, value)], writes: [[pop, key]] },
    });
  },

  async setItem(editor, { key, index, before, value }) {
    const replacing = (from: Bytes, to: Bytes): EditStep => ({
      checks: [holding(key, index, from)],
      writes: [['LSET', key, index, to]],
    });
    return editor.applyInside('keys.edit', await editor.open(key, 'list'), {
      fields: [{ name: `[${index}]`, before: previewOf(before), after: previewOf(value) }],
      forward: replacing(before, value),
      backward: replacing(value, before),
    });
  },

  /** Redis removes and inserts only by value, so the place is first given one that no other item has. */
  async removeItem(editor, { key, index, before }) {
    const state = await editor.open(key, 'list');
    const follower = await editor.redis.call<Bytes | null>('LINDEX', key, index + 1);
    const marker = utf8(`keyrow:${randomUUID()}`);
    const mark: Command = ['LSET', key, index, marker];
    const insertion: Command[] =
      follower === null
        ? [['RPUSH', key, before]]
        : [mark, ['LINSERT', key, 'AFTER', marker, follower], ['LSET', key, index, before]];
    return editor.applyInside('keys.removeItem', state, {
      removes: true,
      fields: [{ name: `[${index}]`, before: previewOf(before) }],
      forward: { checks: [holding(key, index, before)], writes: [mark, ['LREM', key, 1, marker]] },
      backward: {
        checks: [gives(['LLEN', key], (state.length ?? 0) - 1), holding(key, index, follower)],
        writes: insertion,
      },
    });
  },
};
