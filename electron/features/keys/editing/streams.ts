import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { hasCode, KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { GuardCheck } from '../../../stores/redis/guarded-change.ts';
import type { Command, RedisStore } from '../../../stores/redis/store.ts';
import { labelOf, previewOfPairs } from '../cells.ts';
import { checksOf } from '../images/commands.ts';
import { isOversized, readImage } from '../images/read.ts';
import { claim, groupWrites, readGroup, streamWrites } from '../images/stream.ts';
import { clockSkew, type KeyState } from '../key-state.ts';
import { groupsOf, idAfter, pendingOf, rankOf, readStreamEntry, streamInfoOf } from '../reading/streams.ts';
import type { Pair } from '../replies.ts';
import { ConsentNeeded, conflict, type Editor, type EditStep, type Edits } from './editor.ts';

const holding = (key: Bytes, id: string, pairs: Pair[]): GuardCheck => ({
  read: ['XRANGE', key, utf8(id), utf8(id)],
  reply: [[utf8(id), pairs.flat()]],
});

/** The id that the server would choose now. Undo must know it before the write. */
async function nextId(redis: RedisStore, lastId: string): Promise<string> {
  const byClock = `${Date.now() + (await clockSkew(redis))}-0`;
  return rankOf(byClock) > rankOf(lastId) ? byClock : idAfter(lastId);
}

/** Nothing can be inserted into a stream, so an entry comes back only by writing the whole stream again. */
async function rewriting(editor: Editor, state: KeyState, without: string): Promise<EditStep | undefined> {
  const { redis } = editor;
  const { key, expiresAt } = state;
  const stream = isOversized(state) ? undefined : (await readImage(redis, state))?.contents;
  if (stream?.type !== 'stream' || stream.groups.length > 0) {
    editor.need('noUndo', msg('keys.cannotRestoreEntry'));
    return undefined;
  }
  const left = { ...stream, entries: stream.entries.filter(([id]) => id !== without) };
  const writes: Command[] = [['UNLINK', key], ...streamWrites(redis, key, stream)];
  if (expiresAt !== undefined) writes.push(['PEXPIREAT', key, expiresAt + (await clockSkew(redis))]);
  return { checks: [...checksOf(key, left), { read: ['XINFO', 'GROUPS', key], reply: [] }], writes };
}

export const streamEdits: Edits<'addEntry' | 'removeEntry' | 'createGroup' | 'removeGroup' | 'acknowledge'> = {
  async addEntry(editor, { key, id: wanted, pairs }) {
    const state = await editor.open(key, 'stream');
    const add = (id: string, backward?: EditStep) =>
      editor.applyInside('keys.addEntry', state, {
        fields: [{ name: id, after: previewOfPairs(pairs) }],
        forward: { checks: [], writes: [['XADD', key, utf8(id), ...pairs.flat()]] },
        backward,
      });
    if (wanted === undefined && editor.agreed.includes('noUndo')) return add('*');

    const lastId = (await streamInfoOf(editor.redis, key))['last-generated-id'] ?? '0-0';
    const id = wanted?.replace(/^\d+$/, '$&-0') ?? (await nextId(editor.redis, lastId));
    if (rankOf(id) <= rankOf(lastId)) throw new KeyrowError('invalid', msg('keys.idTooLow', { lastId }));
    return add(id, { checks: [holding(key, id, pairs)], writes: [['XDEL', key, utf8(id)]] }).catch((error) => {
      if (wanted !== undefined || !hasCode(error, 'server') || !error.message.includes('equal or smaller')) throw error;
      throw new ConsentNeeded('noUndo', msg('keys.streamWrittenTooOften'));
    });
  },

  async removeEntry(editor, { key, id }) {
    const state = await editor.open(key, 'stream');
    const pairs = await readStreamEntry(editor.redis, key, id);
    if (!pairs) throw conflict(msg('keys.entryGone', { key: labelOf(key), id }));
    return editor.applyInside('keys.removeEntry', state, {
      fields: [{ name: id, before: previewOfPairs(pairs) }],
      forward: { checks: [holding(key, id, pairs)], writes: [['XDEL', key, utf8(id)]] },
      backward: await rewriting(editor, state, id),
    });
  },

  async createGroup(editor, { key, group, from }) {
    const state = await editor.open(key, 'stream');
    const unused: GuardCheck = { read: ['XINFO', 'CONSUMERS', key, group], reply: [] };
    return editor.applyInside('keys.addGroup', state, {
      fields: [{ name: 'group', after: labelOf(group) }],
      forward: { checks: [], writes: [['XGROUP', 'CREATE', key, group, from === 'start' ? 0 : '$']] },
      backward: { checks: [unused], writes: [['XGROUP', 'DESTROY', key, group]] },
    });
  },

  async removeGroup(editor, { key, group }) {
    const { redis } = editor;
    const state = await editor.open(key, 'stream');
    const info = (await groupsOf(redis, key)).find(({ name }) => name === group);
    if (!info) throw conflict(msg('keys.groupGone', { key: labelOf(key), group: labelOf(group) }));
    const read: Command = ['XPENDING', key, group];
    return editor.applyInside('keys.removeGroup', state, {
      fields: [{ name: 'group', before: labelOf(group) }],
      forward: { checks: [{ read, reply: await redis.call(...read) }], writes: [['XGROUP', 'DESTROY', key, group]] },
      // Making a group that exists fails, and a failed write ends the change.
      backward: { checks: [], writes: groupWrites(redis, key, await readGroup(redis, key, info)) },
    });
  },

  async acknowledge(editor, { key, group, id }) {
    const state = await editor.open(key, 'stream');
    const [pending] = await pendingOf(editor.redis, key, group, id, 1);
    if (pending?.[0] !== id) throw conflict(msg('keys.isNoLongerPending', { id }));
    const [, consumer, idleMs, deliveries] = pending;
    const entry = { id, consumer, deliveredAt: Date.now() - Number(idleMs), deliveries: Number(deliveries) };
    const pairs = await readStreamEntry(editor.redis, key, id);
    if (!pairs) editor.need('noUndo', msg('keys.pendingEntryGone', { id }));
    const settled: GuardCheck = { read: ['XPENDING', key, group, utf8(id), utf8(id), 1], reply: [] };
    return editor.applyInside('keys.acknowledge', state, {
      fields: [
        { name: id, before: msg('keys.pendingFor', { consumer: labelOf(consumer) }), after: msg('keys.acknowledged') },
      ],
      forward: { checks: [], writes: [['XACK', key, group, utf8(id)]] },
      backward: pairs ? { checks: [settled, holding(key, id, pairs)], writes: [claim(key, group, entry)] } : undefined,
    });
  },
};
