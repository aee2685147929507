import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { labelOf } from '../cells.ts';
import { gives, hasScore } from '../images/commands.ts';
import { conflict, type Editor, type EditStep, type Edits } from './editor.ts';

const adding = (key: Bytes, member: Bytes): EditStep => ({
  checks: [gives(['SISMEMBER', key, member], 0)],
  writes: [['SADD', key, member]],
});

const removing = (key: Bytes, member: Bytes): EditStep => ({
  checks: [gives(['SISMEMBER', key, member], 1)],
  writes: [['SREM', key, member]],
});

/** A null score is no member. */
const scoring = (key: Bytes, member: Bytes, from: string | null, to: string | null): EditStep => ({
  checks: [hasScore(key, member, from)],
  writes: [to === null ? ['ZREM', key, member] : ['ZADD', key, utf8(to), member]],
});

/** The new member comes first, so that the key is never empty and keeps its expiry. */
const both = (add: EditStep, remove: EditStep): EditStep => ({
  checks: [...add.checks, ...remove.checks],
  writes: [...add.writes, ...remove.writes],
});

async function assertFree({ redis }: Editor, read: 'SISMEMBER' | 'ZSCORE', key: Bytes, member: Bytes): Promise<void> {
  if ((await redis.call(read, key, member)) === (read === 'ZSCORE' ? null : '0')) return;
  throw conflict(msg('keys.alreadyMember', { member: labelOf(member), key: labelOf(key) }));
}

const renaming = (member: Bytes, to: Bytes) => [{ name: 'member', before: labelOf(member), after: labelOf(to) }];

type Kind = 'addMember' | 'renameMember' | 'removeMember' | 'setScore' | 'renameScored' | 'removeScored';

export const setEdits: Edits<Kind> = {
  async addMember(editor, { key, member }) {
    const state = await editor.open(key, 'set');
    await assertFree(editor, 'SISMEMBER', key, member);
    return editor.applyInside('keys.addMember', state, {
      fields: [{ name: 'member', after: labelOf(member) }],
      forward: adding(key, member),
      backward: removing(key, member),
    });
  },

  async renameMember(editor, { key, member, to }) {
    const state = await editor.open(key, 'set');
    await assertFree(editor, 'SISMEMBER', key, to);
    return editor.applyInside('keys.edit', state, {
      fields: renaming(member, to),
      forward: both(adding(key, to), removing(key, member)),
      backward: both(adding(key, member), removing(key, to)),
    });
  },

  async removeMember(editor, { key, member }) {
    return editor.applyInside('keys.removeMember', await editor.open(key, 'set'), {
      removes: true,
      fields: [{ name: 'member', before: labelOf(member) }],
      forward: removing(key, member),
      backward: adding(key, member),
    });
  },

  async setScore(editor, { key, member, before, score }) {
    const state = await editor.open(key, 'zset');
    if (before === null) await assertFree(editor, 'ZSCORE', key, member);
    return editor.applyInside(before === null ? 'keys.addMember' : 'keys.edit', state, {
      member,
      fields: [{ name: 'score', before: before ?? undefined, after: score }],
      forward: scoring(key, member, before, score),
      backward: scoring(key, member, score, before),
    });
  },

  async renameScored(editor, { key, member, to }) {
    const state = await editor.open(key, 'zset');
    const score = await editor.redis.call<Bytes | null>('ZSCORE', key, member);
    if (score === null) throw conflict(msg('keys.memberGone', { member: labelOf(member), key: labelOf(key) }));
    await assertFree(editor, 'ZSCORE', key, to);
    return editor.applyInside('keys.edit', state, {
      fields: renaming(member, to),
      forward: both(scoring(key, to, null, score), scoring(key, member, score, null)),
      backward: both(scoring(key, member, null, score), scoring(key, to, score, null)),
    });
  },

  async removeScored(editor, { key, member, before }) {
    return editor.removeElement('keys.removeMember', await editor.open(key, 'zset'), before, {
      name: member,
      read: ['ZSCORE', key, member],
      editOf: (score) => ({
        removes: true,
        member,
        fields: [{ name: 'score', before: score }],
        forward: scoring(key, member, score, null),
        backward: scoring(key, member, null, score),
      }),
    });
  },
};
