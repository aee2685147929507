import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Bytes } from '../../../../shared/bytes.ts';
import { KeyrowError, WordedError } from '../../../../shared/errors.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import { Plan, type Planning } from '../../../pipeline/repair/plan.ts';
import { hasFieldExpiry } from '../../../stores/redis/version.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { type Image, imageSchema } from '../images/contents.ts';
import { type KeyState, statesOf } from '../key-state.ts';
import { rankOf } from '../reading/streams.ts';
import { FORMAT, VERSION } from './export.ts';
import { leaveKey, Replacements, warnOfOwnKeys } from './plans.ts';
import { KEYS_AT_ONCE } from './selected.ts';

const versionSchema = z.object({ format: z.literal(FORMAT), version: z.int() });
const headerSchema = versionSchema.extend({ exportedAt: z.int() });
const endSchema = z.object({ end: z.literal(true) });

const invalid = (message: Message) => new KeyrowError('invalid', msg('keys.nothingWasImported', { message }));

function* linesOf(pieces: readonly string[]): Generator<{ text: string; progress: number }> {
  let rest = '';
  for (const [at, piece] of pieces.entries()) {
    const continuesBreak = piece.startsWith('\n') && pieces[at - 1]?.endsWith('\r');
    const lines = piece.slice(continuesBreak ? 1 : 0).split(/\r\n?|\n/);
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const text of lines) yield { text, progress: at / pieces.length };
  }
  yield { text: rest, progress: 1 };
}

/** `JSON.parse` is safe here: users' values are strings in this format, and never numbers. */
function parse(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

function exportTimeOf(data: unknown, fileStart = ''): number {
  const version = versionSchema.safeParse(data).data?.version ?? VERSION;
  if (version > VERSION) throw invalid(msg('keys.fileTooNew', { version }));
  const header = headerSchema.safeParse(data);
  if (header.success) return header.data.exportedAt;
  if (fileStart.includes(`"${FORMAT}"`)) throw invalid(msg('keys.exportEdited'));
  throw invalid(msg('keys.notAnExport'));
}

/** The keys of an export. It throws, naming the line, at whatever makes the file less than whole. */
function* readExport(pieces: readonly string[]): Generator<{ image: Image; exportedAt: number; progress: number }> {
  let exportedAt: number | undefined;
  let number = 0;
  let ended = false;
  for (const { text, progress } of linesOf(pieces)) {
    number++;
    if (text.trim() === '') continue;
    const data = parse(text);
    if (exportedAt === undefined) {
      exportedAt = exportTimeOf(data, pieces[0]);
      continue;
    }
    if (data === undefined) throw invalid(msg('keys.lineNotJson', { number }));
    const image = imageSchema.safeParse(data);
    ended = !image.success && endSchema.safeParse(data).success;
    if (image.success) yield { image: image.data, exportedAt, progress };
    else if (!ended) {
      const [issue] = image.error.issues;
      throw invalid(msg('keys.lineNotKey', { number, path: issue?.path.join('.'), message: issue?.message }));
    }
  }
  if (exportedAt === undefined) throw invalid(msg('keys.fileIsEmpty'));
  if (!ended) throw invalid(msg('keys.fileCutShort'));
}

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
    return new WordedError(msg('keys.fieldsCannotExpire'));
  }
  if (contents.type !== 'stream') return undefined;
  const ranks = contents.entries.map(([id]) => rankOf(id));
  const ordered = ranks.every((rank, at) => rank > (ranks[at - 1] ?? 0n) && rank <= rankOf(contents.lastId));
  return ordered ? undefined : new WordedError(msg('keys.entriesOutOfOrder'));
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
    const obstacle = batch.has(image.key) ? msg('keys.twiceInFile') : obstacleTo(workspace, image);
    if (obstacle) leaveKey(plan, image, obstacle);
    else batch.set(image.key, image);
    if (batch.size < KEYS_AT_ONCE) continue;
    await addBatch();
    yield progress;
  }
  await addBatch();
  return plan;
}
