import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { Command } from '../../../stores/redis/store.ts';
import { hasFieldExpiry } from '../../../stores/redis/version.ts';
import { labelOf, previewOf } from '../cells.ts';
import { gives } from '../images/commands.ts';
import { clockSkew } from '../key-state.ts';
import { conflict, type Editor, type EditStep, type Edits, momentOf } from './editor.ts';

const holding = (key: Bytes, field: Bytes, value: Bytes | null) => gives(['HGET', key, field], value);

/** `at` is on the server's clock, and negative for no expiry. */
const expiring = (key: Bytes, field: Bytes, at: number): Command =>
  at < 0 ? ['HPERSIST', key, 'FIELDS', 1, field] : ['HPEXPIREAT', key, at, 'FIELDS', 1, field];

/** A field that must still exist, with the commands that would write it again under some name. */
async function openField({ redis }: Editor, key: Bytes, field: Bytes) {
  const value = await redis.call<Bytes | null>('HGET', key, field);
  if (value === null) throw conflict(msg('keys.fieldGone', { key: labelOf(key), field: labelOf(field) }));
  const at = hasFieldExpiry(redis) ? Number(await redis.call('HPEXPIRETIME', key, 'FIELDS', 1, field)) : -1;
  const writeAs = (name: Bytes, held = value): Command[] => [
    ['HSET', key, name, held],
    ...(at < 0 ? [] : [expiring(key, name, at)]),
  ];
  return { value, at, writeAs };
}

async function assertFree({ redis }: Editor, key: Bytes, field: Bytes): Promise<void> {
  if ((await redis.call('HEXISTS', key, field)) === '0') return;
  throw conflict(msg('keys.alreadyHasField', { key: labelOf(key), field: labelOf(field) }));
}

export const hashEdits: Edits<'setField' | 'renameField' | 'removeField' | 'expireField'> = {
  async setField(editor, { key, field, before, value }) {
    const state = await editor.open(key, 'hash');
    if (before === null) await assertFree(editor, key, field);
    return editor.applyInside(before === null ? 'keys.addField' : 'keys.edit', state, {
      fields: [
        { name: labelOf(field), before: before === null ? undefined : previewOf(before), after: previewOf(value) },
      ],
      forward: { checks: [holding(key, field, before)], writes: [['HSET', key, field, value]] },
      backward: {
        checks: [holding(key, field, value)],
        writes: [before === null ? ['HDEL', key, field] : ['HSET', key, field, before]],
      },
    });
  },

  async renameField(editor, { key, field, to }) {
    const state = await editor.open(key, 'hash');
    const { value, writeAs } = await openField(editor, key, field);
    await assertFree(editor, key, to);
    const moving = (from: Bytes, onto: Bytes): EditStep => ({
      checks: [holding(key, from, value), holding(key, onto, null)],
      writes: [...writeAs(onto), ['HDEL', key, from]],
    });
    return editor.applyInside('keys.renameField', state, {
      fields: [
        { name: labelOf(field), before: previewOf(value) },
        { name: labelOf(to), after: previewOf(value) },
      ],
      forward: moving(field, to),
      backward: moving(to, field),
    });
  },

  async removeField(editor, { key, field, before }) {
    const state = await editor.open(key, 'hash');
    const { writeAs } = await openField(editor, key, field);
    return editor.removeElement('keys.removeField', state, before, {
      name: field,
      read: ['HGET', key, field],
      editOf: (value) => ({
        removes: true,
        fields: [{ name: labelOf(field), before: previewOf(value) }],
        forward: { checks: [holding(key, field, value)], writes: [['HDEL', key, field]] },
        backward: { checks: [holding(key, field, null)], writes: writeAs(field, value) },
      }),
    });
  },

  async expireField(editor, { key, field, expiry }) {
    if (!hasFieldExpiry(editor.redis)) {
      throw new KeyrowError('refused', msg('keys.fieldExpiryUnsupported'));
    }
    const state = await editor.open(key, 'hash');
    const { at: before } = await openField(editor, key, field);
    const moment = momentOf(expiry);
    const after = moment === undefined ? -1 : moment + (await clockSkew(editor.redis));
    const moving = (from: number, to: number): EditStep => ({
      checks: [{ read: ['HPEXPIRETIME', key, 'FIELDS', 1, field], reply: [utf8(String(from))] }],
      writes: [expiring(key, field, to)],
    });
    const shown = (at: number) => (at < 0 ? msg('keys.never') : new Date(at).toISOString());
    return editor.applyInside('keys.setFieldExpiry', state, {
      fields: [
        { name: msg('keys.fieldExpires', { field: labelOf(field) }), before: shown(before), after: shown(after) },
      ],
      forward: moving(before, after),
      backward: moving(after, before),
    });
  },
};
