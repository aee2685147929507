import { randomUUID } from 'node:crypto';
import type { Bytes } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import { Plan, type Planning } from '../../../pipeline/repair/plan.ts';
import { hasFieldExpiry } from '../../../stores/redis/version.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { Image } from '../images/contents.ts';
import { type KeyState, statesOf } from '../key-state.ts';
import { rankOf } from '../reading/streams.ts';
import { readExport } from './import-file.ts';
import { leaveKey, Replacements } from './replacements.ts';
import { KEYS_AT_ONCE } from './selected.ts';
import { warnOfOwnKeys } from './warnings.ts';

/** A file that arrives in pieces. Only the latest is held, and only until it is taken. */
export class Uploads {
  #latest: { id: string; pieces: string[] } | undefined;

  /** Without an `id` it begins a new file. Returns the file's id. */
  add(id: string | undefined, text: string): string {
    if (id === undefined) this.#latest = { id: randomUUID(), pieces: [] };
    const upload = this.#get(id ?? this.#latest?.id);
    upload.pieces.push(text);
    return upload.id;
  }

  take(id: string): string[] {
    const { pieces } = this.#get(id);
    this.#latest = undefined;
    return pieces;
  }

  #get(id: string | undefined) {
    if (this.#latest && this.#latest.id === id) return this.#latest;
    throw new KeyrowError('invalid', msg('keys.fileNoLongerHeld'));
  }
}

function delayed(image: Image, ms: number): Image {
  const { contents, expiresAt } = image;
  const later = { ...image, expiresAt: expiresAt && expiresAt + ms };
  if (contents.type !== 'hash' || !contents.fieldsExpireAt) return later;
  const fieldsExpireAt = contents.fieldsExpireAt.map(([field, at]): [Bytes, number] => [field, at + ms]);
  return { ...later, contents: { ...contents, fieldsExpireAt } };
}

/** A write that fails is not rolled back, so what the server would refuse midway is found first. */
function obstacleTo({ redis }: Workspace, { contents, expiresAt }: Image): Message | Error | undefined {
  if (expiresAt !== undefined && expiresAt <= Date.now()) return msg('keys.expiredSinceExport');
  if (contents.type === 'hash' && contents.fieldsExpireAt && !hasFieldExpiry(redis)) {
    return new Error('Some of its fields expire, which this server cannot do.');
  }
  if (contents.type !== 'stream') return undefined;
  const ranks = contents.entries.map(([id]) => rankOf(id));
  const ordered = ranks.every((rank, at) => rank > (ranks[at - 1] ?? 0n) && rank <= rankOf(contents.lastId));
  return ordered ? undefined : new Error('Its entry ids are out of order.');
}

interface ImportOptions {
  /** Whether a key that exists gives way. */
  replace: boolean;
  /** Gives each key the time that it had left at the export, in place of its date. */
  restartExpiry: boolean;
}

export async function* planImport(
  workspace: Workspace,
  pieces: string[],
  options: ImportOptions,
  signal?: AbortSignal,
): Planning {
  const plan = new Plan(workspace, msg('keys.importKeys'));
  const replacements = new Replacements(plan);
  const batch = new Map<Bytes, Image>();
  const isFree = (state: KeyState) => options.replace || state.type === 'none' || state.failure;
  const addBatch = async () => {
    signal?.throwIfAborted();
    const states = await statesOf(workspace.redis, [...batch.keys()]);
    for (const state of states) if (!isFree(state)) leaveKey(plan, state, msg('keys.itExistsAlready'));
    warnOfOwnKeys(plan, states.filter(isFree));
    await replacements.add(states.filter(isFree), ({ key }) => batch.get(key));
    batch.clear();
  };

  const startedAt = Date.now();
  for (const { image: exported, exportedAt, progress } of readExport(pieces)) {
    const image = options.restartExpiry ? delayed(exported, startedAt - exportedAt) : exported;
    const obstacle = batch.has(image.key) ? msg('keys.fileTwice') : obstacleTo(workspace, image);
    if (obstacle) leaveKey(plan, image, obstacle);
    else batch.set(image.key, image);
    if (batch.size < KEYS_AT_ONCE) continue;
    await addBatch();
    yield progress;
  }
  await addBatch();
  return plan;
}
