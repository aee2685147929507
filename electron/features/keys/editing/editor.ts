import type { Bytes } from '../../../../shared/bytes.ts';
import type { ChangeView } from '../../../../shared/changes.ts';
import { hasCode, KeyrowError, WordedError } from '../../../../shared/errors.ts';
import type { Consent, Edit, EditOf, Expiry } from '../../../../shared/keys/edits.ts';
import { typeName } from '../../../../shared/keys/values.ts';
import { type IdWith, Localized, type Message, msg } from '../../../../shared/messages/message.ts';
import type { RedisChange } from '../../../pipeline/history/change.ts';
import { applyEdit } from '../../../pipeline/repair/apply.ts';
import type { GuardedChange } from '../../../stores/redis/guarded-change.ts';
import { spelledOut, withSignedRemovals } from '../../../stores/redis/signed-removals.ts';
import type { Command, RedisStore } from '../../../stores/redis/store.ts';
import { transact } from '../../../stores/redis/transaction.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { labelOf } from '../cells.ts';
import { isOfType } from '../images/commands.ts';
import { type KeyState, stateOf, ttlOf } from '../key-state.ts';
import { removeUnguarded } from '../unguarded-removal.ts';

/** The title of an edit, which names its key. */
export type KeyTitle = IdWith<'key'>;

/** Stops an edit, before it writes, until the user has agreed to something. */
export class ConsentNeeded extends WordedError {
  readonly consent: Consent;

  constructor(consent: Consent, reason: Message) {
    super(reason);
    this.consent = consent;
  }
}

export type EditStep = Pick<GuardedChange, 'checks' | 'writes'>;

/** An edit inside a key that exists. */
interface InnerEdit {
  member?: Bytes;
  fields: ChangeView['fields'];
  forward: EditStep;
  backward?: EditStep;
  /** It takes out an element, and with the last one the key. */
  removes?: boolean;
}

interface ElementRemoval {
  name: Bytes;
  /** Gives its value or score. */
  read: Command;
  editOf(value: Bytes): InnerEdit;
}

/** What each kind of edit is made with. Every function resolves to the run that can be undone. */
export type Edits<Kind extends Edit['kind']> = { [K in Kind]: (editor: Editor, edit: EditOf<K>) => Promise<string> };

export const conflict = (message: Message): KeyrowError =>
  new KeyrowError('conflict', msg('keys.nothingWasChanged', { message }));

/** Epoch milliseconds. A moment that has passed is refused, since Redis would take it as a deletion. */
export function momentOf(expiry: Expiry): number | undefined {
  if (expiry === null) return undefined;
  if ('inMs' in expiry) return Date.now() + expiry.inMs;
  if (expiry.at > Date.now()) return expiry.at;
  throw new KeyrowError('invalid', msg('keys.timePassed'));
}

/** Both directions are guarded on the key's type, so that neither brings back a key that has expired. */
function changeInside(state: KeyState, { member, fields, forward, backward, removes }: InnerEdit): RedisChange {
  const { key, type, length, expiresAt } = state;
  const empties = removes && length === 1;
  const guarded = ({ checks, writes }: EditStep, as: string) => ({
    key,
    checks: [isOfType(key, as), ...checks],
    writes,
  });
  return {
    side: 'redis',
    view: {
      action: empties ? 'evict' : 'write',
      key: labelOf(key),
      member: member === undefined ? undefined : labelOf(member),
      fields,
      ttl: { before: ttlOf(state), after: empties ? undefined : ttlOf(state) },
    },
    forward: guarded(forward, type),
    backward: backward && (empties ? { ...guarded(backward, 'none'), expiresAt } : guarded(backward, type)),
  };
}

export class Editor {
  readonly redis: RedisStore;
  readonly agreed: readonly Consent[];
  readonly #workspace: Workspace;

  constructor(workspace: Workspace, agreed: readonly Consent[] = []) {
    this.#workspace = workspace;
    this.redis = workspace.redis;
    this.agreed = agreed;
  }

  need(consent: Consent, reason: Message): void {
    if (!this.agreed.includes(consent)) throw new ConsentNeeded(consent, reason);
  }

  /** The state of a key that must still exist, and be of `type` if one is given. */
  async open(key: Bytes, type?: string): Promise<KeyState> {
    const state = await stateOf(this.redis, key);
    if (state.type === 'none') throw conflict(msg('keys.noLongerExists', { key: labelOf(key) }));
    if (type && state.type !== type)
      throw conflict(
        msg('keys.typeChanged', { key: labelOf(key), type: typeName(state.type), otherType: typeName(type) }),
      );
    return state;
  }

  async apply(title: Message, change: RedisChange): Promise<string> {
    try {
      return await applyEdit(this.#workspace, title, change);
    } finally {
      this.#workspace.events.emit('keysEdited', [change.forward.key, ...(change.forward.otherKeys ?? [])]);
    }
  }

  applyInside(title: KeyTitle | Localized, state: KeyState, edit: InnerEdit): Promise<string> {
    return this.apply(
      title instanceof Localized ? title : msg(title, { key: labelOf(state.key) }),
      changeInside(state, edit),
    );
  }

  /** Removes a field or member whose value was `before`. One that has changed, as a counter does, needs the user's word. */
  async removeElement(title: KeyTitle, state: KeyState, before: string, removal: ElementRemoval): Promise<string> {
    const { name, read, editOf } = removal;
    const { key } = state;
    const gone = () => conflict(msg('keys.elementGone', { name: labelOf(name) }));
    if (!this.agreed.includes('asItIs')) {
      return this.applyInside(title, state, editOf(before as Bytes)).catch(async (error) => {
        if (!hasCode(error, 'conflict')) throw error;
        throw (await this.redis.call(...read)) === null
          ? gone()
          : new ConsentNeeded('asItIs', msg('keys.hasChanged', { name: labelOf(name) }));
      });
    }
    const recent = editOf((await this.redis.call<Bytes | null>(...read)) ?? (before as Bytes));
    const make = async () => {
      const length: Command = [state.type === 'hash' ? 'HLEN' : 'ZCARD', key];
      const { writes } = withSignedRemovals({ key, ...recent.forward });
      const commands = await Promise.all(writes.map((write) => spelledOut(this.redis, write)));
      const [value, count] = await transact(this.redis, key, [read, length, ...commands.flat()]);
      return typeof value === 'string' ? changeInside({ ...state, length: Number(count) }, editOf(value)) : undefined;
    };
    const removals = [{ recent: changeInside(state, recent), make }];
    const run = await removeUnguarded(this.#workspace, msg(title, { key: labelOf(key) }), removals);
    if (!run) throw gone();
    return run;
  }
}
