import { LosslessNumber } from 'lossless-json';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { checkDepth, checkSize, DecodeError, type Value } from './codec.ts';

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const WORDS: [string, Value][] = [
  ['true', true],
  ['false', false],
  ['null', null],
];
const [QUOTE, BACKSLASH, BRACKET, BRACE] = [0x22, 0x5c, 0x5b, 0x7b];

/** Strict JSON, read from a position. Parsers that build plain objects reorder names such as "10" and "2". */
export class JsonReader {
  readonly text: string;
  at: number;

  constructor(text: string, at = 0) {
    this.text = text;
    this.at = at;
  }

  /** Passes white space, and gives the code of the next character. */
  peek(): number {
    let code = this.text.charCodeAt(this.at);
    while (code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09) code = this.text.charCodeAt(++this.at);
    return code;
  }

  take(character: string): boolean {
    if (this.peek() !== character.charCodeAt(0)) return false;
    this.at++;
    return true;
  }

  fail(expected: Message): never {
    throw new DecodeError(
      this.at < this.text.length
        ? msg('codecs.jsonExpectedAt', { expected, at: this.at + 1 })
        : msg('codecs.jsonExpectedAtEnd', { expected }),
    );
  }

  /** The one value that the whole text is. */
  all(): Value {
    checkSize(this.text);
    const value = this.value();
    return Number.isNaN(this.peek()) ? value : this.fail(msg('codecs.nothingMore'));
  }

  value(depth = 0): Value {
    const code = this.peek();
    if (code === QUOTE) return this.string();
    if (code === BRACE) return this.object(depth + 1);
    if (code === BRACKET) return this.array(depth + 1);
    const start = this.at;
    NUMBER.lastIndex = start;
    if (NUMBER.test(this.text)) {
      this.at = NUMBER.lastIndex;
      return new LosslessNumber(this.text.slice(start, this.at));
    }
    const [word, value] = WORDS.find(([word]) => this.text.startsWith(word, start)) ?? this.fail(msg('codecs.value'));
    this.at += word.length;
    return value;
  }

  /** A member's name and its colon. */
  name(): string {
    if (this.peek() !== QUOTE) this.fail(msg('codecs.quotedName'));
    const name = this.string();
    return this.take(':') ? name : this.fail('":"');
  }

  private string(): string {
    const { text, at: start } = this;
    let escaped = false;
    let end = start + 1;
    for (let code = text.charCodeAt(end); code !== QUOTE; code = text.charCodeAt(++end)) {
      if (code === BACKSLASH) {
        escaped = true;
        end++;
      } else if (!(code >= 0x20)) {
        this.at = end;
        this.fail(msg('codecs.closingQuote'));
      }
    }
    try {
      const string: string = escaped ? JSON.parse(text.slice(start, end + 1)) : text.slice(start + 1, end);
      this.at = end + 1;
      return string;
    } catch {
      return this.fail(msg('codecs.validEscapes'));
    }
  }

  private object(depth: number): Value {
    checkDepth(depth);
    this.at++;
    const members = new Map<string, Value>();
    if (this.take('}')) return members;
    do members.set(this.name(), this.value(depth));
    while (this.take(','));
    return this.take('}') ? members : this.fail(msg('codecs.or'));
  }

  private array(depth: number): Value {
    checkDepth(depth);
    this.at++;
    const items: Value[] = [];
    if (this.take(']')) return items;
    do items.push(this.value(depth));
    while (this.take(','));
    return this.take(']') ? items : this.fail(msg('codecs.commaOrBracket'));
  }
}
