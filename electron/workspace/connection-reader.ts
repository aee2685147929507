import { basename, dirname } from 'node:path';
import { KeyrowError } from '../../shared/errors.ts';
import { joined, type Message, msg } from '../../shared/messages/message.ts';
import { soleVariable, VARIABLE } from '../../shared/settings/url.ts';
import { LoginError } from '../stores/net/failures.ts';
import { readSmallFile, resolvePath } from './disk.ts';
import { envFileBeside, envValues, withoutNull } from './env-file.ts';
import type { WorkspaceFile } from './file.ts';
import { isPem } from './form-read.ts';
import { type OpenOptions, Unanswered } from './questions.ts';
import { savedSecrets } from './secrets.ts';

/** Settings that were typed, not read from the file at `path`, have no lines to point to. */
export type Origin = { path: string; locate?: WorkspaceFile['locate'] };
type SecretName = LoginError['secret'];
type Stored = { saved: ReadonlyMap<string, string>; envFile?: Awaited<ReturnType<typeof envFileBeside>> };

/** Stands for the file of settings that have none. Nobody is asked to trust those, so no `.env` has a say in them. */
export const NO_FILE = '-';

/** The parsers refuse what pasting and editors add to a key: a lone CR, or spaces around its lines. */
const tidyPem = (text: string): string =>
  text
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .join('\n');

const fromEnvironment = (name: string) => (Object.hasOwn(process.env, name) ? process.env[name] : undefined);

/** Gives one store's settings their values, and notes which of this machine's secrets they draw on. */
export class ConnectionReader<Name extends string = string> {
  /** In words, for the question of trust. */
  readonly exposed: Message[] = [];
  /** Answers that were used, to be saved once they have worked. */
  readonly typed = new Map<string, string>();
  /** What a person should know about how the settings were read. */
  readonly notes: Message[] = [];
  readonly side: Name;
  readonly origin: Origin;
  readonly options: OpenOptions;
  readonly #stored: Stored;
  /** For each secret that a person could correct, the name that it is saved under. */
  readonly #askable = new Map<SecretName, string>();

  static async create<Name extends string>(side: Name, origin: Origin, options: OpenOptions) {
    const saved = await savedSecrets(options.host, origin.path);
    const envFile = basename(origin.path) === NO_FILE ? undefined : await envFileBeside(origin.path);
    return new ConnectionReader(side, origin, options, { saved, envFile });
  }

  private constructor(side: Name, origin: Origin, options: OpenOptions, stored: Stored) {
    this.side = side;
    this.origin = origin;
    this.options = options;
    this.#stored = stored;
  }

  /** Adds the setting's name and line to whatever `read` finds wrong. */
  async at<Value>(setting: string, read: () => Value | Promise<Value>): Promise<Value> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof KeyrowError) || error.code !== 'invalid') throw error;
      const path = setting ? [this.side, ...setting.split('.')] : [this.side];
      const line = this.origin.locate?.(path);
      if (line) error.reword(joined([line, path.join('.'), error.wording], ': '));
      throw error;
    }
  }

  /** The environment always wins over what was typed, and that over the `.env` beside the file. */
  variable = (name: string): string => {
    const value = this.#expose(name, fromEnvironment(name) ?? this.#typedOrSaved(name)) ?? this.#fromEnvFile(name);
    if (value !== undefined) return value;
    const cause = this.#stored.envFile?.problem;
    const message = msg('workspace.variableNotSet', { name });
    throw new Unanswered('invalid', { kind: 'variable', id: name, message, cause }, ...(cause ? [cause] : []));
  };

  text(written: string): string {
    return written.replace(VARIABLE, (_, name: string) => this.variable(name));
  }

  /** `value` is what `written` stands for. Where the file names no secret, one that was asked for takes its place. */
  secret(name: SecretName, written = '', value = this.text(written)): string | undefined {
    const variable = soleVariable(written);
    if (variable && fromEnvironment(variable) === undefined) this.#askable.set(name, variable);
    if (written || value) return value;
    const id = `${this.side}.${name}`;
    this.#askable.set(name, id);
    const secret = this.#typedOrSaved(id);
    if (secret !== undefined) this.exposed.push(msg('workspace.saved', { name: name.replace('.', ' ') }));
    return secret;
  }

  /** The text of a PEM file, named relative to the workspace file. A variable may also hold the text itself. */
  async pem(written: string, identity?: 'workspace.clientCertificate' | 'workspace.sshKey'): Promise<string> {
    const value = this.text(written);
    if (isPem(value)) return tidyPem(value);
    const path = resolvePath(value, dirname(this.origin.path));
    if (identity) this.exposed.push(msg(identity, { path }));
    try {
      return tidyPem((await readSmallFile(path)).toString());
    } catch (error) {
      if (value === written) throw error;
      throw new KeyrowError('invalid', msg('workspace.badPem', { written }));
    }
  }

  /** A failed login becomes a question if typing another secret could help, and there is no form to do that in. */
  questionFor(error: unknown): unknown {
    const id = error instanceof LoginError && this.#askable.get(error.secret);
    if (!id || this.options.vouched?.includes(id)) return error;
    return new Unanswered('denied', { kind: 'password', id, message: error.wording });
  }

  #expose(name: string, value: string | undefined): string | undefined {
    if (value !== undefined) this.exposed.push(`\${${name}}`);
    return value;
  }

  /** Trust in a variable is no trust in its namesake in `.env`, nor in the variables that the line there names. */
  #fromEnvFile(name: string): string | undefined {
    const { envFile } = this.#stored;
    const value = envFile && envValues(envFile.entries, (inner) => this.#expose(inner, fromEnvironment(inner)))(name);
    if (value === undefined) return undefined;
    this.exposed.push(msg('project.fromEnvFile', { variable: `\${${name}}` }));
    return withoutNull(value);
  }

  #typedOrSaved(id: string): string | undefined {
    const { answers = {} } = this.options;
    const answer = Object.hasOwn(answers, id) ? answers[id] : undefined;
    if (answer !== undefined) this.typed.set(id, answer);
    return answer ?? this.#stored.saved.get(id);
  }
}
