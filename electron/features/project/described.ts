import type { ProjectField } from '../../../shared/api/project.ts';
import type { Dialect } from '../../../shared/dialect.ts';
import type { Message } from '../../../shared/messages/message.ts';
import type { Side } from '../../../shared/settings/mapping.ts';

export interface Setting {
  name: string;
  value: string;
  /** Absent for a framework's default. */
  path?: string;
}

/** One server, as a project's files describe it. */
export interface Described {
  side: Side;
  title: Message;
  /** What `url` says wins over the other fields. `sentinel` is the master's name. */
  fields: Partial<Record<Exclude<ProjectField, 'tls'>, Setting>>;
  /** Settings about TLS, each with the option of a URL that means the same. */
  tls: (Setting & { option: string })[];
  /** The Sentinels after the first, and their login. */
  sentinels?: { nodes: string; username?: string; password?: string };
  notes: Message[];
  /** Whether the application uses it when started with no profile or environment named. */
  isDefault: boolean;
}

export interface Reading {
  /** The project's folder. */
  root: string;
  /** The file that the user chose, if it was a file. */
  chosen?: string;
  /** Runs one step. What it finds wrong is reported, and does not stop the other steps. */
  attempt<Result>(step: () => Result | Promise<Result>): Promise<Result | undefined>;
  report(problem: Message): void;
  /** A path as the user is shown it. */
  show(path: string): string;
}

export const dialectNamed = (name: string): Dialect | undefined =>
  /mysql|maria|percona|trilogy/i.test(name) ? 'mysql' : /^pg|postg|timescale/i.test(name) ? 'postgres' : undefined;

export const isOff = (value: string): boolean => /^(false|0|no|off|)$/i.test(value);

/** A setting that turns TLS on or off. */
export const switchOf = (setting?: Setting): Described['tls'] =>
  setting ? [{ ...setting, option: 'ssl', ...(isOff(setting.value) && { value: 'false' }) }] : [];
