import { createInstance } from 'i18next';
import { connected } from '../dialect.ts';
import type { Language } from '../language.ts';
import * as en from './en/index.ts';
import * as ko from './ko/index.ts';

type Catalogue = typeof en;
/** Korean has one form for every count. */
type Korean = { [Area in keyof Catalogue]: Record<Exclude<keyof Catalogue[Area], `${string}_one`>, string> };

type Singular<Key> = Key extends `${infer Stem}_${'one' | 'other'}` ? Stem : Key;

type Templates = {
  [Entry in {
    [Area in keyof Catalogue]: {
      [Key in keyof Catalogue[Area] & string]: [`${Area}.${Singular<Key>}`, Catalogue[Area][Key]];
    }[keyof Catalogue[Area] & string];
  }[keyof Catalogue] as Entry[0]]: Entry[1];
};

type Names<Template> = Template extends `${string}{{${infer Hole}}}${infer Rest}`
  ? Exclude<Hole extends `${infer Name},${string}` ? Name : Hole, keyof typeof connected> | Names<Rest>
  : never;

export type MessageId = keyof Templates;

/** The items of an array are shown one after another. */
type Value = Message | Message[] | number | null | undefined;

type ValuesOf<Id extends MessageId> = [Names<Templates[Id]>] extends [never]
  ? []
  : [values: Record<Names<Templates[Id]>, Value>];

/** The ids of the entries whose only value is `Name`. */
export type IdWith<Name> = {
  [Id in MessageId]: [Name, Names<Templates[Id]>] extends [Names<Templates[Id]>, Name] ? Id : never;
}[MessageId];

/** A catalogue entry with its values. As a string, in JSON and on the console it is English, for logs and scripts. */
export class Localized {
  readonly id: MessageId;
  readonly values?: Record<string, Value>;

  constructor(id: MessageId, values?: Record<string, Value>) {
    this.id = id;
    this.values = values;
  }

  toString(): string {
    return render(this, 'en');
  }

  toJSON(): string {
    return this.toString();
  }

  /** What `console` prints. */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }
}

/** Something to tell the user. A string, such as a server's own words, is shown as it is in every language. */
export type Message = Localized | string;

export const msg = <Id extends MessageId>(id: Id, ...[values]: ValuesOf<Id>): Localized => new Localized(id, values);

/** The first entry with one of these ids: the message itself, or one inside it. */
export function findMessage(message: Value, ...ids: MessageId[]): Localized | undefined {
  if (!(message instanceof Localized)) return undefined;
  if (ids.includes(message.id)) return message;
  return Object.values(message.values ?? {})
    .flat()
    .map((inner) => findMessage(inner, ...ids))
    .find(Boolean);
}

export const joined = (parts: readonly Message[], separator = ' '): Localized =>
  msg('common.joined', { parts: parts.flatMap((part) => [separator, part]).slice(1) });

/** "a and b and c", of at least one. */
export const listed = (parts: readonly Message[], word: 'and' | 'or'): Message =>
  parts.reduce((first, second) => msg(word === 'and' ? 'common.and' : 'common.or', { first, second }));

/** Adds the full stop. */
export const sentence = (text: Message): Localized => msg('common.sentence', { text });

export const labelled = (label: Message, text: Message): Localized => joined([label, text], ': ');

export const capitalized = (text: Message): Localized => msg('common.capitalized', { text });

/** Without those that say the same as an earlier one. */
export const distinct = (messages: readonly Message[]): Message[] => [
  ...new Map(messages.map((message) => [String(message), message])).values(),
];

const i18n = createInstance();
void i18n.init({ resources: { en: { translation: en }, ko: { translation: ko satisfies Korean } }, fallbackLng: 'en' });

/** Values are filled in here, in one pass: i18next would take a `{{name}}` inside one value for the place of the next. */
export function render(message: Message, language: Language): string {
  if (typeof message === 'string') return message;
  const { id } = message;
  const values: Record<string, Value> = { ...connected, ...message.values };
  const count = typeof values.count === 'number' ? values.count : undefined;
  const show = (value: Value): string => {
    if (Array.isArray(value)) return value.map(show).join('');
    return value instanceof Localized ? render(value, language) : String(value);
  };
  return i18n
    .t(id, { lng: language, count, skipInterpolation: true })
    .replace(/{{(\w+)(?:, (\w+))?}}/g, (_hole, name: string, format?: string) => {
      if (format === 'number') return Number(values[name]).toLocaleString(language);
      const text = show(values[name]);
      return format === 'capitalized' ? text.charAt(0).toUpperCase() + text.slice(1) : text;
    });
}

/** Makes a message and renders it in one step. */
export const speaker =
  (language: Language) =>
  <Id extends MessageId>(id: Id, ...values: ValuesOf<Id>): string =>
    render(msg(id, ...values), language);

/** A message as plain data, which keeps its id in JSON and between threads. */
export type PackedMessage = string | { id: string; values?: Record<string, unknown> };

export const pack = (message: Message): PackedMessage => mapEntries(message, (id, values) => ({ id, values }));

export const unpack = (packed: PackedMessage): Message => mapEntries(packed, (id, values) => new Localized(id, values));

function mapEntries<Made>(message: PackedMessage, make: (id: MessageId, values?: Record<string, Value>) => Made) {
  const map = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(map);
    if (typeof value !== 'object' || !value) return value;
    const { id, values } = value as Localized;
    const entries = Object.entries(values ?? {}).map(([name, inner]) => [name, map(inner)]);
    return make(id, values && Object.fromEntries(entries));
  };
  return map(message) as Made | string;
}

const ID_SUFFIX = '@message';

/** For storing. Each message among its members is English in JSON, and has its id and values beside it, as `title@message`. */
export function withIds<Value extends object>(value: Value): Value {
  const messages = Object.entries(value).filter(([, member]) => member instanceof Localized);
  if (messages.length === 0 || Array.isArray(value)) return value;
  return { ...value, ...Object.fromEntries(messages.map(([name, message]) => [name + ID_SUFFIX, pack(message)])) };
}

/** Undoes `withIds` in place. An id counts only while it still says what was stored, so entries may be reworded. */
export function withMessages<Value extends object>(value: Value): Value {
  const members = value as Record<string, unknown>;
  for (const [key, packed] of Object.entries(value)) {
    if (!key.endsWith(ID_SUFFIX) || !packed?.id) continue;
    const [name, message] = [key.slice(0, -ID_SUFFIX.length), unpack(packed)];
    if (String(message) === members[name]) members[name] = message;
    delete members[key];
  }
  return value;
}

const everyObject = (change: (value: object) => object) => (_name: string, value: unknown) =>
  typeof value === 'object' && value ? change(value) : value;

export const stringifyWithIds = (value: object): string => JSON.stringify(value, everyObject(withIds));

/** A reviver makes parsing ten times slower, and an engine reads a note for every key. */
export const parseWithIds = (json: string) =>
  JSON.parse(json, json.includes(ID_SUFFIX) ? everyObject(withMessages) : undefined);

/** zod takes only strings for its errors, so a schema's message travels as JSON. `messageOfIssue` reads it. */
export const forZod = (message: Message): string =>
  typeof message === 'string' ? message : JSON.stringify(pack(message));

export const zodMsg = <Id extends MessageId>(id: Id, ...values: ValuesOf<Id>): string => forZod(msg(id, ...values));

export const messageOfIssue = ({ message }: { message: string }): Message =>
  message.startsWith('{"id":') ? unpack(JSON.parse(message)) : message;
