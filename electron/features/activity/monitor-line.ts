import { type Bytes, unescapeBytes } from '../../../shared/bytes.ts';
import { nameOf, type Words } from '../../../shared/console/words.ts';

/** One line of `MONITOR`. */
export interface Monitored {
  /** Epoch ms by the server's clock, to the microsecond. */
  at: number;
  db: number;
  /** An address, or `lua` for a call made by a script. */
  client: string;
  /** In upper case. */
  name: string;
  words: Words;
}

const HEAD = /^(\d+\.\d+) \[(\d+) (.+?)\] (?=")/;
const WORD = /"([^"\\]*(?:\\.[^"\\]*)*)(?:"|\\?$)/g;

const LONG_LINE = 1024;
const KEPT_WORD = 256;
const KEPT_LINE = 4096;

/** Cuts long values but keeps the options after them. The copy lets the long line be freed. */
function shorten(line: string): string {
  const cut = (word: string, inside: string) =>
    inside.length > KEPT_WORD ? `"${inside.slice(0, KEPT_WORD).replace(/\\+(x.?)?$/, '')}..."` : word;
  return Buffer.from(line.replace(WORD, cut).slice(0, KEPT_LINE), 'latin1').toString('latin1');
}

/** The line may be cut short: its last word is then cut too. Undefined for what is not a command. */
export function parseMonitorLine(line: string): Monitored | undefined {
  const head = HEAD.exec(line);
  if (!head) return undefined;
  const [{ length }, seconds, db, client = ''] = head;
  const words = Array.from(
    (line.length > LONG_LINE ? shorten(line) : line).slice(length).matchAll(WORD),
    ([, word = '']) => (word.includes('\\') ? unescapeBytes(word) : (word as Bytes)),
  );
  return { at: Number(seconds) * 1000, db: Number(db), client, name: nameOf(words), words };
}
