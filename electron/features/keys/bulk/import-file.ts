import { z } from 'zod';
import { KeyrowError } from '../../../../shared/errors.ts';
import { type Image, imageSchema } from '../images/contents.ts';
import { FORMAT, VERSION } from './export.ts';

const versionSchema = z.object({ format: z.literal(FORMAT), version: z.int() });
const headerSchema = versionSchema.extend({ exportedAt: z.int() });
const endSchema = z.object({ end: z.literal(true) });

const invalid = (message: string) => new KeyrowError('invalid', `${message} Nothing was imported.`);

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
  if (version > VERSION) throw invalid(`This file has format version ${version}, and needs a newer Keyrow.`);
  const header = headerSchema.safeParse(data);
  if (header.success) return header.data.exportedAt;
  if (fileStart.includes(`"${FORMAT}"`))
    throw invalid('This export was edited: its first line is not as Keyrow wrote it.');
  throw invalid('This is not a file of keys exported by Keyrow (a CSV export cannot be imported).');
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
    if (data === undefined) throw invalid(`Line ${number} is not JSON: the file is damaged or was cut short.`);
    const image = imageSchema.safeParse(data);
    ended = !image.success && endSchema.safeParse(data).success;
    if (image.success) yield { image: image.data, exportedAt, progress };
    else if (!ended) {
      const [issue] = image.error.issues;
      throw invalid(`Line ${number} is not a key (${issue?.path.join('.')}: ${issue?.message}).`);
    }
  }
  if (exportedAt === undefined) throw invalid('The file is empty.');
  if (!ended) throw invalid('The file was cut short: its closing line is missing.');
}
