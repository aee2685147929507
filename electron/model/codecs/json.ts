import { msg } from '../../../shared/messages/message.ts';
import { DecodeError, type Value } from './codec.ts';
import { JsonReader } from './json-reader.ts';

/** Keeps every digit and the order of members; of two with one name the last counts. Throws `DecodeError`. */
export const parseJson = (text: string): Value => new JsonReader(text).all();

/** Binary data becomes base64 text. */
export function stringifyJson(value: Value, indent = 0): string {
  const step = ' '.repeat(indent);
  const colon = indent ? ': ' : ':';
  const write = (item: Value, margin: string): string => {
    if (item === null || typeof item !== 'object') return JSON.stringify(item);
    if (item instanceof Uint8Array) return `"${Buffer.from(item).toString('base64')}"`;
    const inner = margin + step;
    const list = (parts: string[]) => (parts.length ? inner + parts.join(`,${inner}`) + margin : '');
    if (Array.isArray(item)) return `[${list(item.map((each) => write(each, inner)))}]`;
    if (!(item instanceof Map)) return item.value;
    return `{${list(Array.from(item, ([name, each]) => JSON.stringify(name) + colon + write(each, inner)))}}`;
  };
  return write(value, indent ? '\n' : '');
}

type Path = (string | number)[];

/**
 * Sets each path to a JSON text, or removes it, one edit after another. Every other character stays. A new member goes
 * last, spaced like its neighbour, and absent or null parents become objects. Throws `DecodeError` if `text` is not
 * JSON or a path leads through something else.
 */
export function spliceJson(text: string, edits: { path: Path; json: string | undefined }[]): string {
  parseJson(text);
  return edits.reduce((edited, { path, json }) => splice(edited, 0, path, json), text);
}

/** Where a member or item lies: `lead` spaces `start` "name" `colon` `value` ... `end`. */
interface Entry {
  step: string | number;
  lead: number;
  start: number;
  value: number;
  end: number;
}

function entriesAt(reader: JsonReader, named: boolean): Entry[] {
  const entries: Entry[] = [];
  if (reader.text[skipSpace(reader.text, reader.at)] === (named ? '}' : ']')) return entries;
  do {
    const lead = reader.at;
    const start = skipSpace(reader.text, lead);
    const step = named ? reader.name() : entries.length;
    const value = skipSpace(reader.text, reader.at);
    reader.value();
    entries.push({ step, lead, start, value, end: reader.at });
  } while (reader.take(','));
  return entries;
}

function skipSpace(text: string, at: number): number {
  const reader = new JsonReader(text, at);
  reader.peek();
  return reader.at;
}

const nest = (path: Path, json: string): string =>
  path.reduceRight<string>(
    (inner, step) => (typeof step === 'number' ? `[${inner}]` : `{${JSON.stringify(step)}:${inner}}`),
    json,
  );

function splice(text: string, from: number, path: Path, json: string | undefined): string {
  const replace = (start: number, end: number, insert = '') => text.slice(0, start) + insert + text.slice(end);
  const start = skipSpace(text, from);
  const reader = new JsonReader(text, start);
  const [step, ...rest] = path;
  const named = typeof step === 'string';

  if (step === undefined || !reader.take(named ? '{' : '[')) {
    if (json === undefined) return text;
    if (reader.value() !== null && step !== undefined) {
      throw new DecodeError(
        msg('codecs.cannotSet', { path: path.join('.'), detail: named ? msg('codecs.object') : msg('codecs.array') }),
      );
    }
    return replace(start, reader.at, nest(path, json));
  }

  const entries = entriesAt(reader, named);
  const index = entries.findLastIndex((entry) => entry.step === step);
  const entry = entries[index];
  if (entry && (json !== undefined || rest.length)) return splice(text, entry.value, rest, json);
  if (entry) {
    const [before, after] = [entries[index - 1], entries[index + 1]];
    const removed = after ? replace(entry.start, after.start) : replace(before?.end ?? entry.lead, entry.end);
    // An earlier member of the same name would otherwise take its place.
    return named ? splice(removed, start, path, json) : removed;
  }
  if (json === undefined) return text;

  const last = entries.at(-1);
  const space = last && text[last.value - 1] === ' ' ? ' ' : '';
  const added = (named ? `${JSON.stringify(step)}:${space}` : '') + nest(rest, json);
  if (!last) return replace(start + 1, start + 1, added);
  return replace(last.end, last.end, `,${text.slice(last.lead, last.start) || space}${added}`);
}
