import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import { type Bytes, isAscii, showBytes } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { ExportPiece } from '../../../../shared/keys/listing.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { readAhead } from '../../../pipeline/compare/overlap.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { labelOf } from '../cells.ts';
import { typeOf } from '../images/commands.ts';
import { type Contents, type Image, imageSchema } from '../images/contents.ts';
import { readImages } from '../images/read.ts';
import type { Selected } from './selected.ts';

export const FORMAT = 'keyrow-keys';
export const VERSION = 1;

const PIECE = 256 * 1024;

interface ExportFormat {
  start(): string;
  key(image: Image): string;
  end(count: number): string;
}

const line = (value: unknown): string => `${JSON.stringify(value)}\n`;

/** A JSON object a line. The last one closes the file, so that one that was cut short is known for it. */
const keyrowWriter: ExportFormat = {
  start: () => line({ format: FORMAT, version: VERSION, exportedAt: Date.now() }),
  key(image) {
    // ASCII is stored as it is, and the schema takes several times as long to find that.
    const plain = line(image);
    return isAscii(plain) ? plain : line(z.encode(imageSchema, image));
  },
  end: (count) => line({ end: true, count }),
};

function elementsOf(contents: Contents): [entry: string, field: string, value: string][] {
  const named = (entry: string, pairs: [Bytes, Bytes][]) =>
    pairs.map(([field, value]): [string, string, string] => [entry, showBytes(field), showBytes(value)]);
  switch (contents.type) {
    case 'string':
      return [['', '', showBytes(contents.value)]];
    case 'hash':
      return named('', contents.pairs);
    case 'list':
    case 'set':
      return contents.items.map((item, at) => [contents.type === 'list' ? String(at) : '', '', showBytes(item)]);
    case 'zset':
      return contents.scored.map(([member, score]) => ['', showBytes(member), score]);
    case 'stream':
      return contents.entries.length > 0 ? contents.entries.flatMap(([id, pairs]) => named(id, pairs)) : [['', '', '']];
    case 'module':
      return [['', '', '']];
  }
}

/** A row for each element. An expiry beyond the calendar is in epoch milliseconds. A cell that a spreadsheet would run as a formula is kept as text. */
const csvWriter: ExportFormat = {
  start: () => stringify([['key', 'type', 'expires', 'entry', 'field', 'value']], { bom: true }),
  key({ key, expiresAt, contents }) {
    const about = [
      showBytes(key),
      typeOf(contents),
      expiresAt ? (new Date(expiresAt).toJSON() ?? String(expiresAt)) : '',
    ];
    const rows = elementsOf(contents).map((element) => [...about, ...element]);
    return stringify(rows, { escape_formulas: true, quoted_match: /[\r;\t]/ });
  },
  end: () => '',
};

/** Keys that have gone are left out. One that cannot be read fails the export, which would otherwise look whole. */
export async function* exportKeys(
  workspace: Workspace,
  keys: Selected,
  format: 'keyrow' | 'csv',
): AsyncGenerator<ExportPiece> {
  const writer = format === 'csv' ? csvWriter : keyrowWriter;
  let text = writer.start();
  let count = 0;
  for await (const { states, progress } of readAhead(keys.batches(), 2)) {
    for await (const { state, image, failure } of readImages(workspace.redis, states)) {
      if (failure)
        throw new KeyrowError(
          failure.code,
          msg('keys.cannotExport', { key: labelOf(state.key), message: failure.wording }),
        );
      if (!image) continue;
      text += writer.key(image);
      count++;
      if (text.length < PIECE) continue;
      yield { text, count, progress };
      text = '';
    }
  }
  yield { text: text + writer.end(count), count, progress: 1 };
}
