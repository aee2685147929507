import { z } from 'zod';
import { DIALECTS } from './dialect.ts';
import { filled } from './filled.ts';
import { COLORS } from './settings/connection.ts';
import type { Side } from './settings/mapping.ts';
import { parseUrl, soleVariable } from './settings/url.ts';
import { workspaceSchema } from './settings/workspace.ts';

/** Stands in the form for a secret that someone wrote into the file: it stays there, and never reaches the window. */
export const KEPT = '(kept from the file)';

const line = z.string().trim().default('');
const secret = z.string().default('');
const off = z.boolean().default(false);

export const serverFormSchema = z.object({
  /** The variable that holds the whole URL, in place of the fields up to `database`. */
  variable: line,
  dialect: z.enum(DIALECTS).default('mysql'),
  host: line,
  port: line,
  socket: line,
  username: line,
  password: secret,
  database: line,
  readOnly: off,
  allowPublicKeyRetrieval: off,
  prefersTls: off,
  timezone: line,
  schema: line,
  mode: z.enum(['detect', 'cluster', 'node', 'sentinel']).default('detect'),
  sentinel: z.object({ name: line, nodes: line, username: line, password: secret }).prefault({}),
  tls: z
    .object({
      on: off,
      verify: z.boolean().default(true),
      ca: line,
      cert: line,
      key: line,
      passphrase: secret,
      servername: line,
    })
    .prefault({}),
  ssh: z
    .object({
      on: off,
      host: line,
      port: line,
      user: line,
      password: secret,
      key: line,
      passphrase: secret,
      hostKey: line,
    })
    .prefault({}),
});

export const connectionFormSchema = z.object({
  name: line,
  color: z.enum(COLORS).optional(),
  rateLimit: workspaceSchema.shape.rateLimit,
  redis: serverFormSchema,
  sql: serverFormSchema.optional(),
});

export type ServerForm = z.infer<typeof serverFormSchema>;
export type ConnectionForm = z.infer<typeof connectionFormSchema>;

export const serverForm = (fields: z.input<typeof serverFormSchema> = {}): ServerForm => serverFormSchema.parse(fields);

/** The form with whatever a URL can say taken from this one. */
export function withUrl(form: ServerForm, side: Side, url: string): ServerForm {
  const variable = soleVariable(url);
  if (variable) return { ...form, variable };
  const { tls, sentinel, otherSentinels, ...parts } = parseUrl(side, url);
  const { allowPublicKeyRetrieval, prefersTls, timezone, schema } = parts;
  return serverForm({
    ...form,
    ...parts,
    ...{ variable: '', allowPublicKeyRetrieval, prefersTls, timezone, schema },
    ...(sentinel && {
      mode: 'sentinel',
      sentinel: { ...form.sentinel, name: sentinel, nodes: otherSentinels.join(', ') },
    }),
    tls: { ...form.tls, ...(tls && filled(tls)), on: tls !== undefined },
  });
}
