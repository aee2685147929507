import type { Bytes } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { NewContents } from '../../../../shared/keys/edits.ts';
import { isKeyType, typeName } from '../../../../shared/keys/values.ts';
import { joined, msg } from '../../../../shared/messages/message.ts';
import type { RedisChange } from '../../../pipeline/history/change.ts';
import type { GuardCheck } from '../../../stores/redis/guarded-change.ts';
import { shareSlot } from '../../../stores/redis/sharding.ts';
import type { Command } from '../../../stores/redis/store.ts';
import { labelOf } from '../cells.ts';
import { checksOf, gives, isOfType, writesOf } from '../images/commands.ts';
import type { Contents, Image } from '../images/contents.ts';
import { isOversized, readImage } from '../images/read.ts';
import { replaceForGood, replaceKey, undoLimits } from '../images/replace.ts';
import { clockSkew, type KeyState, LENGTH_OF, stateOf, ttlOf } from '../key-state.ts';
import { conflict, type Editor, type Edits, momentOf } from './editor.ts';
import { expiryChanges } from './expiry.ts';

/** The key that an edit writes over. `lost` says that it exists and no copy of it is kept. */
interface Target {
  state: KeyState;
  image?: Image;
  lost: boolean;
}

async function targetOf(editor: Editor, key: Bytes): Promise<Target> {
  const state = await stateOf(editor.redis, key);
  if (state.type === 'none') return { state, lost: false };
  editor.need('replace', msg('keys.alreadyExistsAs', { key: labelOf(key), type: typeName(state.type) }));
  const limit = await undoLimits(editor.redis)(state);
  if (!limit) return { state, image: await readImage(editor.redis, state), lost: false };
  editor.need('noUndo', limit);
  return { state, lost: true };
}

const overwrite = ({ redis }: Editor, { state, image, lost }: Target, after: Image): RedisChange =>
  lost ? replaceForGood(redis, state, after) : replaceKey(redis, state.key, image, after);

async function endsOf(editor: Editor, key: Bytes, to: Bytes): Promise<[KeyState, Target]> {
  if (key === to) throw new KeyrowError('invalid', msg('keys.sameName'));
  return [await editor.open(key), await targetOf(editor, to)];
}

async function imageOf({ redis }: Editor, state: KeyState): Promise<Image> {
  if (isOversized(state)) {
    const advice = msg('keys.useSameHashTag');
    throw new KeyrowError('refused', msg('keys.tooLargeToMove', { key: labelOf(state.key), advice }));
  }
  const image = await readImage(redis, state);
  if (!image) throw conflict(msg('keys.elementGone', { name: labelOf(state.key) }));
  return image;
}

/** Gives the checks that a key, under any name, still holds what it does now. Of a very large one, only its length. */
async function guardOf(editor: Editor, state: KeyState): Promise<(name: Bytes) => GuardCheck[]> {
  const { type, length = 0 } = state;
  const contents = isOversized(state) ? undefined : (await imageOf(editor, state)).contents;
  if (contents) return (name) => checksOf(name, contents);
  return (name) => [isOfType(name, type), ...(isKeyType(type) ? [gives([LENGTH_OF[type], name], length)] : [])];
}

/** A change that the server makes by itself, from `source` onto `target`. */
function onServer(source: KeyState, target: Target, verb: string, write: Command): RedisChange {
  const { key, type } = target.state;
  const untouched = target.lost ? [isOfType(key, type)] : checksOf(key, target.image?.contents);
  const replaced = type === 'none' ? [] : [{ name: msg('keys.replaces'), before: msg('keys.ofType', { type }) }];
  return {
    side: 'redis',
    view: {
      action: 'write',
      key: labelOf(key),
      fields: [{ name: verb, before: labelOf(source.key), after: labelOf(key) }, ...replaced],
      ttl: { before: type === 'none' ? undefined : ttlOf(target.state), after: ttlOf(source) },
    },
    forward: {
      key,
      otherKeys: [source.key],
      checks: [isOfType(source.key, source.type), ...untouched],
      writes: [write],
    },
  };
}

async function contentsOf({ redis }: Editor, contents: NewContents): Promise<Contents> {
  if (contents.type !== 'stream') return contents;
  const lastId = `${Date.now() + (await clockSkew(redis))}-0`;
  return { type: 'stream', entries: [[lastId, contents.pairs]], lastId, groups: [] };
}

export const keyEdits: Edits<'create' | 'rename' | 'copy' | 'expire'> = {
  async create(editor, { key, contents, expiry }) {
    const image = { key, expiresAt: momentOf(expiry), contents: await contentsOf(editor, contents) };
    return editor.apply(
      msg('keys.create', { key: labelOf(key) }),
      overwrite(editor, await targetOf(editor, key), image),
    );
  },

  async rename(editor, { key, to }) {
    const { redis } = editor;
    const title = msg('keys.renameTo', { key: labelOf(key), to: labelOf(to) });
    const [source, target] = await endsOf(editor, key, to);
    if (!(await shareSlot(redis, [key, to]))) {
      // No command spans two slots. The old key goes only once its copy is made, and only if it is still the same.
      const image = await imageOf(editor, source);
      await editor.apply(msg('keys.makeNewKey', { title }), overwrite(editor, target, image));
      return editor.apply(msg('keys.removeOldKey', { title }), replaceKey(redis, key, image)).catch((cause) => {
        const left = msg('keys.copiedButNotRemoved', { key: labelOf(key), to: labelOf(to) });
        throw cause instanceof KeyrowError
          ? new KeyrowError(cause.code, joined([left, cause.wording]), { cause })
          : cause;
      });
    }

    const change = onServer(source, target, 'name', ['RENAME', key, to]);
    const { image, lost } = target;
    const writes: Command[] = [['RENAME', to, key], ...(image ? writesOf(redis, to, image.contents) : [])];
    // Not `expiresAt`: the name goes back even if the key that was replaced would have expired by then.
    if (image?.expiresAt) writes.push(['PEXPIREAT', to, image.expiresAt + (await clockSkew(redis))]);
    const holding = await guardOf(editor, source);
    const backward = { key: to, otherKeys: [key], checks: [isOfType(key, 'none'), ...holding(to)], writes };
    const redo = { ...change.forward, checks: [...change.forward.checks, ...holding(key)] };
    return editor.apply(title, lost ? change : { ...change, backward, redo });
  },

  async copy(editor, { key, to }) {
    const title = msg('keys.copyTo', { key: labelOf(key), to: labelOf(to) });
    const [source, target] = await endsOf(editor, key, to);
    const byServer = (isOversized(source) || !isKeyType(source.type)) && (await shareSlot(editor.redis, [key, to]));
    if (!byServer) return editor.apply(title, overwrite(editor, target, await imageOf(editor, source)));

    const change = onServer(source, target, 'copy', ['COPY', key, to, 'REPLACE']);
    if (isOversized(source)) {
      editor.need('noUndo', msg('keys.tooLargeToGuardCopy', { key: labelOf(key) }));
      return editor.apply(title, change);
    }
    const { backward } = overwrite(editor, target, await imageOf(editor, source));
    return editor.apply(title, { ...change, backward });
  },

  async expire(editor, { key, expiry }) {
    const expiresAt = momentOf(expiry);
    const change = (await expiryChanges(editor.redis))(await editor.open(key), expiresAt);
    return editor.apply(msg(expiry ? 'keys.setExpiry' : 'keys.removeExpiry', { key: labelOf(key) }), change);
  },
};
