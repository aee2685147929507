import { attempt, type Value } from '../../codecs/codec.ts';
import { wrappedValue } from '../../codecs/jackson.ts';
import { parseJson } from '../../codecs/json.ts';
import type { Binding, Bindings } from '../bindings.ts';
import { showValue } from '../held.ts';
import { isTypeMarker, unwrapped } from '../wrappers/index.ts';
import type { Opened } from './shape.ts';

export type Path = (string | number)[];

export function unwrap(value: Value, path: Path): { value: Value; path: Path; wrapper?: string } {
  const inner = value instanceof Map || Array.isArray(value) ? wrappedValue(value) : undefined;
  if (inner === undefined) return { value, path };
  return Array.isArray(value) && inner !== null
    ? { value: inner, path: [...path, 1], wrapper: String(value[0]) }
    : { value: null, path };
}

/** JSON inside a string, where a document or a list is expected. Any other text stays as it is. */
export const parsedText = (text: string): Value => (/^\s*[[{]/.test(text) && attempt(() => parseJson(text))) || text;

export const extra = (name: string, value: Value): Opened['extras'][number] => ({ name, show: () => showValue(value) });

/** Finds a mapping's columns and relations in documents, down dotted paths and through frameworks' wrappers. */
export class DocumentTree {
  readonly #bindings: Bindings;
  /** `address` for `address.city`. */
  readonly #branches: Set<string>;

  constructor(bindings: Bindings) {
    this.#bindings = bindings;
    const members = bindings.relations.filter(({ isMember }) => isMember);
    const steps = [...bindings.all, ...members].map(({ name }) => name?.split('.') ?? []);
    this.#branches = new Set(
      steps.flatMap((parts) => parts.slice(1).map((_, end) => parts.slice(0, end + 1).join('.'))),
    );
  }

  /** A branch without its wrappers, unless the mapping names their own members, as in `attributes.name`. */
  enter(branch: Value, path: Path, into: Opened, prefix = ''): { value: Value; path: Path } {
    const outer = unwrap(branch, path);
    const inner = unwrapped(typeof outer.value === 'string' ? parsedText(outer.value) : outer.value) ?? null;
    if (inner === outer.value) return outer;
    const isNamed = (name: string) =>
      inner instanceof Map
        ? !inner.has(name) && (this.#branches.has(prefix + name) || this.#bindings.find(prefix + name)?.name)
        : this.#branches.has(prefix + name) || this.#bindings.find(prefix + name);
    if (outer.value instanceof Map && [...outer.value.keys()].some(isNamed)) return outer;
    into.isWrapped ||= inner !== null;
    return { value: inner, path: outer.path };
  }

  collect(branch: Value, path: Path, into: Opened, prefix = ''): void {
    if (!(branch instanceof Map || Array.isArray(branch))) return;
    // A loop over either kind would make a pair for each member.
    branch.forEach((member: Value, step: string | number) => {
      const name = prefix + step;
      const binding = this.#bindings.find(name);
      const rival = binding && into.slots.get(binding);
      const relation = binding ? undefined : this.#bindings.findRelation(name);
      if (binding && (!rival || name === binding.column.name)) {
        if (rival) into.extras.push(extra(rival.name, rival.held.value));
        this.#hold(binding, name, member, path.length === 0 ? [step] : [...path, step], into);
      } else if (relation) {
        const inner = unwrapped(member);
        if (inner !== unwrap(member, path).value) into.isWrapped = true;
        into.related = (into.related ?? new Map()).set(relation, inner);
      } else if (this.#branches.has(name)) {
        const inner = this.enter(member, [...path, step], into, `${name}.`);
        this.collect(inner.value, inner.path, into, `${name}.`);
      } else if ((!prefix || !isTypeMarker(String(step))) && unwrapped(member) !== undefined) {
        into.extras.push(extra(name, member));
      }
    });
  }

  #hold(binding: Binding, name: string, member: Value, path: Path, into: Opened): void {
    const { value: typed, wrapper } = unwrap(member, path);
    const inner = unwrapped(typed) ?? null;
    // A JSON column may itself hold what looks like a wrapper.
    const value = binding.kind === 'json' && inner !== null && typeof inner !== 'string' ? typed : inner;
    if (value !== typed) into.isWrapped = true;
    into.slots.set(binding, { name, held: { value, bare: false }, path, wrapper });
  }

  /** A document's frame, for a new one: its type names, its branches and the order of its mapped members. */
  frameOf(value: Value, prefix = ''): Value {
    const { value: branch, wrapper } = unwrap(value, []);
    const frame = new Map<string, Value>();
    for (const [step, member] of branch instanceof Map ? branch : []) {
      if (isTypeMarker(step)) frame.set(step, member);
      else if (this.#bindings.find(prefix + step)) frame.set(step, null);
      else if (this.#branches.has(prefix + step)) frame.set(step, this.frameOf(member, `${prefix}${step}.`));
    }
    return wrapper ? [wrapper, frame] : frame;
  }
}

/** The steps to a member that `root` lacks, by its dotted name. */
export function pathTo(root: Value, names: string[]): Path {
  let at = unwrap(root, []);
  for (const name of names.slice(0, -1)) {
    const step = Array.isArray(at.value) && /^\d+$/.test(name) ? Number(name) : name;
    at = unwrap(memberOf(at.value, step) ?? null, [...at.path, step]);
  }
  return [...at.path, ...names.slice(-1)];
}

function memberOf(parent: Value, step: string | number): Value | undefined {
  if (parent instanceof Map) return parent.get(String(step));
  return Array.isArray(parent) ? parent[Number(step)] : undefined;
}

/** `parent` with the member at `path` set, or removed if `value` is undefined. Missing parents are made. */
export function withMember(parent: Value, [step, ...rest]: Path, value: Value | undefined): Value {
  if (step === undefined) return value ?? null;
  const member = withMember(memberOf(parent, step) ?? null, rest, value);
  if (Array.isArray(parent) && typeof step === 'number') return Object.assign([...parent], { [step]: member });
  const members = new Map(parent instanceof Map ? parent : []);
  if (value === undefined && rest.length === 0) members.delete(String(step));
  else members.set(String(step), member);
  return members;
}
