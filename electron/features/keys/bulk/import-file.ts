import { z } from 'zod';
import { KeyrowError } from '../../../../shared/errors.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import { type Image, imageSchema } from '../images/contents.ts';
import { FORMAT, VERSION } from './export.ts';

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
  if (version > VERSION) throw invalid(msg('keys.fileFormatVersion', { version }));
  const header = headerSchema.safeParse(data);
  if (header.success) return header.data.exportedAt;
  if (fileStart.includes(`"${FORMAT}"`)) throw invalid(msg('keys.exportEdited'));
  throw invalid(msg('keys.notFileKeysExported'));
}

/** The keys of an export. It throws, naming the line, at whatever makes the file less than whole. */
export function* readExport(
  pieces: readonly string[],
): Generator<{ image: Image; exportedAt: number; progress: number }> {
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
