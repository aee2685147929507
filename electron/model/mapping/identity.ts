import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { KeyrowError, wordingOf } from '../../../shared/errors.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { joined, labelled, listed, msg, sentence } from '../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import { findColumn, madeUpColumn } from './columns.ts';
import { idSpelling } from './id-spelling.ts';
import { decodeName, encodeName, type NameEncoding, PLAIN, showName } from './name-encoding.ts';
import { type Id, Template } from './template.ts';
import type { Zone } from './zone.ts';

/** Keyrow's own state lives under this prefix. */
export const OWN_PREFIX = 'keyrow:';

/** In a template, stands for a part of the key that is no column. */
const ANY_TEXT = '*';

export interface NameEncodings {
  key: NameEncoding;
  member: NameEncoding;
}

function compilePattern(source: string | undefined): RegExp | undefined {
  try {
    return source === undefined ? undefined : new RegExp(`^(?:${new RegExp(source).source})$`);
  } catch (cause) {
    throw new KeyrowError('invalid', sentence(labelled('idPattern', wordingOf(cause))), { cause });
  }
}

/** Which row a Redis record stands for, and where a row's record lies. */
export class Identity {
  /** In the order in which the templates first name them. */
  readonly columns: ColumnInfo[] = [];
  readonly key: Template;
  readonly member: Template | undefined;
  readonly encodings: NameEncodings;
  readonly #stampKey: Bytes | undefined;
  readonly #takesAnySplit: boolean;

  constructor(settings: MappingSettings, table: TableInfo, zone: Zone, encodings?: NameEncodings) {
    // No row confirms that such a key is a record, so by default one that looks like some other key's name is none.
    const idPattern = compilePattern(settings.idPattern ?? (settings.rows && '[^:]+'));
    const resolve = (name: string, format?: string) => {
      if ((name === ANY_TEXT) !== (settings.rows === 'any')) {
        throw new KeyrowError('invalid', msg('mapping.wildcardNeedsRowsAny'));
      }
      const column = name === ANY_TEXT ? madeUpColumn(name, { name: 'text', kind: 'text' }) : findColumn(table, name);
      if (!this.columns.includes(column)) this.columns.push(column);
      return { position: this.columns.indexOf(column), spelling: idSpelling(column, { zone, format, idPattern }) };
    };
    this.key = new Template(settings.key, resolve);
    this.member = settings.member === undefined ? undefined : new Template(settings.member, resolve);
    this.encodings = encodings ?? { key: PLAIN, member: PLAIN };
    this.#stampKey = settings.sync?.feed === 'timestamps' ? utf8(settings.sync.zset) : undefined;
    this.#takesAnySplit = settings.rows === 'any';
    if (!settings.rows) this.#assertIdentifies(table);
    if (settings.key.startsWith(OWN_PREFIX)) {
      throw new KeyrowError('invalid', msg('mapping.reservedPrefix', { ownPrefix: OWN_PREFIX }));
    }
  }

  /** A `SCAN` pattern that misses none of the mapping's keys. */
  get glob(): Bytes {
    return this.encodings.key.chain === 'text' ? this.key.glob : utf8('*');
  }

  /** The one key that holds every record, where the key template names no column. */
  get onlyKey(): Bytes | undefined {
    const name = this.key.placeholders.length === 0 ? this.key.spell([]) : undefined;
    return name === undefined ? undefined : encodeName(name, this.encodings.key);
  }

  /** Whether a key fits the template's fixed text. It may still be no record. */
  fits(key: Bytes): boolean {
    const name = decodeName(key, this.encodings.key.chain)?.name;
    return name !== undefined && !name.startsWith(OWN_PREFIX) && key !== this.#stampKey && this.key.fits(name);
  }

  /** The ids, or where keys are shared the parts of ids, that a key could spell. */
  idsOfKey(key: Bytes): Id[] {
    const name = decodeName(key, this.encodings.key.chain)?.name;
    if (name === undefined || name.startsWith(OWN_PREFIX) || key === this.#stampKey) return [];
    const ids = this.key.parse(name);
    return this.#takesAnySplit ? ids.slice(0, 1) : ids;
  }

  /** The ids that `ref` could spell: none if it is no record, several if an id can hold the template's fixed text. */
  idsOf({ key, member }: RecordRef): Id[] {
    const ids = this.idsOfKey(key);
    const template = this.member;
    if (!template) return member === undefined ? ids : [];
    const name = member === undefined ? undefined : decodeName(member, this.encodings.member.chain)?.name;
    return name === undefined ? [] : ids.flatMap((id) => template.parse(name, id));
  }

  /** Where the record of an id, or of a row, lies; undefined if it can have none, as with a NULL in its id. */
  refOf(id: readonly (Bytes | null)[]): RecordRef | undefined {
    const name = this.key.spell(id);
    const key = name === undefined || name.startsWith(OWN_PREFIX) ? undefined : encodeName(name, this.encodings.key);
    if (key === undefined || key === this.#stampKey) return undefined;
    if (!this.member) return { key };
    const memberName = this.member.spell(id);
    const member = memberName === undefined ? undefined : encodeName(memberName, this.encodings.member);
    return member === undefined ? undefined : { key, member };
  }

  /** The record that plain text names: a key, a member, `key member`, or an id with its parts joined by `,` or `:`. */
  refNamed(text: Bytes): RecordRef | undefined {
    const { key, member } = this;
    const bareIds = [[text], text.split(/, ?/), text.split(':')].map((parts) => this.#idOf(parts as Bytes[]));
    const space = text.lastIndexOf(' ');
    const named = member
      ? [
          ...member.parse(text),
          ...key
            .parse(text.slice(0, Math.max(0, space)) as Bytes)
            .flatMap((id) => member.parse(text.slice(space + 1) as Bytes, id)),
        ]
      : key.parse(text);
    return [...named, ...bareIds].map((id) => id && this.refOf(id)).find(Boolean);
  }

  /** Whether a text part of the id holds `:`, as the name of some other key under the same prefix would. */
  looksNested(id: Id): boolean {
    return this.key.placeholders.some(({ position, spelling }) => spelling.isText && id[position]?.includes(':'));
  }

  labelOf({ key, member }: RecordRef): { label: string; memberLabel?: string } {
    const label = showName(key, this.encodings.key.chain);
    return member === undefined ? { label } : { label, memberLabel: showName(member, this.encodings.member.chain) };
  }

  #idOf(parts: Bytes[]): Id | undefined {
    if (parts.length !== this.columns.length) return undefined;
    const placeholders = [...this.key.placeholders, ...(this.member?.placeholders ?? [])];
    const cells = parts.map((part, index) => {
      const { spelling } = placeholders.find(({ position }) => position === index) ?? {};
      return spelling?.parse(part) ?? (spelling?.spell(part) === undefined ? undefined : part);
    });
    return cells.every((cell) => cell !== undefined) ? cells : undefined;
  }

  #assertIdentifies(table: TableInfo): void {
    const names = this.columns.map((column) => column.name);
    const isUnique = table.uniqueKeys.some((unique) => unique.every((name) => names.includes(name)));
    if (names.length > 0 && (isUnique || table.isView)) return;
    const keys = table.uniqueKeys.map((unique) => unique.map((name) => `{${name}}`).join(':'));
    const problem =
      names.length > 0
        ? msg('mapping.notUnique', { names: listed(names, 'and'), table: table.name })
        : msg('mapping.keyNamesNoColumn');
    const fix =
      keys.length > 0
        ? msg('mapping.useColumns', { keys: listed(keys, 'or') })
        : table.isView
          ? msg('mapping.nameIdColumns')
          : msg('mapping.needsUniqueKey');
    throw new KeyrowError('invalid', joined([problem, fix], '. '));
  }
}
