import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { ServerForm } from '../connection-form.ts';
import type { Message } from '../messages/message.ts';
import type { Side } from '../settings/mapping.ts';

/** The part of the form that a setting fills. */
export type ProjectField =
  'url' | 'dialect' | 'host' | 'port' | 'socket' | 'username' | 'password' | 'database' | 'schema' | 'sentinel' | 'tls';

export interface Source {
  field: ProjectField;
  /** Relative to the project's folder. Absent where the value is the framework's default for `setting`. */
  file?: string;
  setting: string;
}

export interface FoundServer {
  side: Side;
  title: Message;
  form: ServerForm;
  sources: Source[];
  notes: Message[];
  /** Whether it fills the form at first. At most one on each side does. */
  isChosen: boolean;
}

export interface Project {
  folder: string;
  name: string;
  /** The `keyrow.yaml` that the folder has already. */
  workspace?: string;
  /** The likeliest first. */
  servers: FoundServer[];
  /** Files and settings that could not be used. */
  problems: Message[];
}

export const projectContract = {
  /** Reads the settings in a folder, or in one file and those that go with it. Connects to nothing. */
  read: oc.input(z.object({ path: z.string().trim().min(1) })).output(type<Project>()),
};
