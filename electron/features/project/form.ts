import { dirname } from 'node:path';
import type { FoundServer, ProjectField, Source } from '../../../shared/api/project.ts';
import { type ServerForm, serverForm, withUrl } from '../../../shared/connection-form.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { filled } from '../../../shared/filled.ts';
import { joined, type Message, msg } from '../../../shared/messages/message.ts';
import { DEFAULT_PORTS, notesOn, parseUrl, soleVariable, splitHostPort } from '../../../shared/settings/url.ts';
import { readOptions } from '../../../shared/settings/url-options.ts';
import { isLoopback } from '../../stores/net/address.ts';
import { resolvePath } from '../../workspace/disk.ts';
import { isPem } from '../../workspace/form-read.ts';
import { productOf } from './compose.ts';
import { publishedAt, type Service } from './compose-services.ts';
import { type Described, dialectNamed, type Reading, type Setting } from './described.ts';

const PLAIN_FIELDS = ['host', 'port', 'socket', 'username', 'password', 'database', 'schema'] as const;
const UNRESOLVED = /\$\{[^}]*\}|^@[\w.-]+@$/;
/** By Jasypt, Spring Cloud Config and dotenvx. */
const ENCRYPTED = /^(ENC\(.*\)$|\{cipher\}|encrypted:)/;

/** A form as it is filled, with the settings that went into it. */
interface Filling {
  form: ServerForm;
  used: Described['fields'];
  notes: Message[];
  /** Whether any setting turns TLS on or off. */
  decidesTls: boolean;
}

function fromFields({ fields, sentinels, notes }: Described): Filling {
  // Some clients take a whole URL as their host, and its login must not be shown as one.
  const used = /[:/].*@/.test(fields.host?.value ?? '')
    ? { ...fields, url: fields.url ?? fields.host, host: undefined }
    : { ...fields };
  const filling = { used, notes: [...notes], decidesTls: false };
  for (const field of ['url', ...PLAIN_FIELDS] as const) {
    const { name = '', value = '' } = fields[field] ?? {};
    if (ENCRYPTED.test(value)) {
      filling.notes.push(msg('project.encrypted', { name }));
      used[field] = undefined;
    } else if (UNRESOLVED.test(value)) filling.notes.push(msg('project.unresolved', { name }));
  }
  const form = serverForm(Object.fromEntries(PLAIN_FIELDS.map((field) => [field, used[field]?.value])));
  // phpredis takes `tls://` before the host, and a socket's path in its place.
  const [, scheme, server = ''] = /^(?:(\w+):\/\/)?(.*)$/s.exec(form.host) ?? [];
  const address = /^[^:]*:\d+$|^\[/.test(server) ? filled(splitHostPort(server)) : { host: server };
  Object.assign(form, server.startsWith('/') ? { host: '', socket: server } : address);
  form.tls.on = /^(tls|ssl|rediss)/i.test(scheme ?? '');
  form.dialect = dialectNamed(fields.dialect?.value ?? '') ?? (form.port === '5432' ? 'postgres' : 'mysql');
  if (fields.sentinel) {
    Object.assign(form, { mode: 'sentinel', sentinel: { ...form.sentinel, ...filled({ ...sentinels }) } });
    form.sentinel.name = fields.sentinel.value;
  }
  return { ...filling, form };
}

function addUrl(filling: Filling, { side }: Described, url: string): void {
  const { form, used } = filling;
  const said = withUrl(form, side, url);
  filling.form = said;
  if (soleVariable(url)) return;
  const parts = parseUrl(side, url);
  filling.notes.push(...notesOn(parts));
  filling.decidesTls = parts.prefersTls !== false;
  said.tls.on ||= form.tls.on;
  used.dialect = undefined;
  for (const field of PLAIN_FIELDS) {
    if (said[field] || field === 'socket') used[field] = undefined;
    else said[field] = form[field];
  }
}

/** A URL's TLS is never weakened by a setting beside it. */
function addTls(filling: Filling, { side, tls: settings }: Described): void {
  const { form } = filling;
  const options = readOptions(
    side === 'redis' ? side : form.dialect,
    settings.map(({ option, value }) => [option, value]),
  );
  const unknown = settings.filter(({ option }) => options.ignored.includes(option) || options.ignored.includes('***'));
  if (unknown.length > 0)
    filling.notes.push(msg('project.tlsNotFollowed', { names: unknown.map(({ name }) => name).join(', ') }));
  if (options.tls) {
    const verify = form.tls.on ? form.tls.verify : options.tls.verify;
    form.tls = { ...form.tls, ...filled(options.tls), verify, on: true };
  }
  form.prefersTls ||= Boolean(options.prefersTls);
  filling.decidesTls ||= form.tls.on || options.prefersTls !== false;
}

/** A host that only containers can look up becomes the address at which Compose publishes it. */
function leaveContainers({ form, used, notes }: Filling, { side }: Described, services: Service[]): void {
  const service = services.find(({ hosts }) => form.host !== '' && hosts.includes(form.host));
  if (form.host === 'host.docker.internal') form.host = '127.0.0.1';
  if (!service || isLoopback({ host: form.host, port: 0 })) return;
  if (!used.url && !used.dialect && productOf(service) === 'postgres') form.dialect = 'postgres';
  const port = Number(form.port) || DEFAULT_PORTS[side === 'redis' ? side : form.dialect];
  const published = publishedAt(service, port);
  notes.push(msg(published ? 'project.throughCompose' : 'project.notPublished', { name: service.name, port }));
  if (!published) return;
  if (form.tls.on) form.tls.servername ||= form.host;
  Object.assign(form, { host: published.host, port: published.port.value });
  used.port = published.port;
}

/** The form for a server. It reads no variable of this machine: a `${NAME}` that is left meets the question of trust. */
export function formOf(server: Described, services: Service[], { show }: Reading): Omit<FoundServer, 'isChosen'> {
  const { side, title, fields } = server;
  const filling = fromFields(server);
  const at = (settings: Setting[], step: () => void) => {
    try {
      step();
    } catch (error) {
      const places = settings.flatMap(({ path = '', name }) => [show(path), name]);
      if (error instanceof KeyrowError) {
        // A note on the setting may name the cause, such as quotes around a URL.
        const causes = server.notes.filter((note) => settings.some(({ name }) => String(note).includes(name)));
        error.reword(joined([...new Set(places), joined([error.wording, ...causes], ' ')], ': '));
      }
      throw error;
    }
  };
  const { url } = filling.used;
  if (url) at([url], () => addUrl(filling, server, url.value));
  at(server.tls, () => addTls(filling, server));
  leaveContainers(filling, server, services);

  const { form, used, notes, decidesTls } = filling;
  form.host ||= '127.0.0.1';
  const folder = dirname((server.tls[0] ?? url ?? fields.host)?.path ?? '');
  for (const file of ['ca', 'cert', 'key'] as const) {
    const written = form.tls[file];
    if (written && !isPem(written) && !soleVariable(written)) form.tls[file] = resolvePath(written, folder);
  }
  // The drivers of Laravel, Spring and libpq encrypt where they can, and code that is not read here may insist on it.
  if (!decidesTls && !form.socket && !form.variable && !isLoopback({ host: form.host, port: 0 })) {
    form.prefersTls = side === 'sql';
    notes.push(msg(side === 'sql' ? 'project.tlsIfOffered' : 'project.noTls'));
  }
  const sourceOf = (field: ProjectField, { path, name }: Setting): Source => ({
    field,
    file: path && show(path),
    setting: name,
  });
  const sources = [
    ...(['url', 'dialect', 'sentinel', ...PLAIN_FIELDS] as const).flatMap((field) => {
      const setting = used[field];
      return setting && (setting.path || field !== 'dialect') ? sourceOf(field, setting) : [];
    }),
    ...server.tls.map((setting) => sourceOf('tls', setting)),
  ];
  return { side, title, form, sources, notes };
}
