import { z } from 'zod';
import { type Message, msg } from '../../shared/messages/message.ts';
import type { Tls } from '../../shared/settings/url-options.ts';
import { type Address, isLoopback, showAddress } from '../stores/net/address.ts';
import { dataFile } from './data-file.ts';
import type { Host } from './host.ts';
import { type OpenOptions, Unanswered } from './questions.ts';

/** By workspace path: each "secret → destination" that the user allowed. */
const allowed = dataFile('trust.json', z.array(z.string()));

const listOf = (items: Message[]) => new Intl.ListFormat('en').format(items.map(String));

/** Those of `addresses` that take a secret beyond this machine. Dropping TLS or its check makes a new destination. */
export function destinationsOf(addresses: Address[], tls: Tls | undefined, via?: Address): Message[] {
  const protect = (address: string): Message => {
    if (via) return msg('workspace.throughSshServer', { address, via: showAddress(via) });
    if (!tls) return msg('workspace.withoutTls', { address });
    return tls.verify ? address : msg('workspace.certificateNotChecked', { address });
  };
  return addresses
    .filter((address) => !isLoopback(address) || (via && !isLoopback(via)))
    .map((address) => protect(showAddress(address)));
}

/** A workspace file may come from a stranger: no secret of this machine leaves it before the user has seen where to. */
export async function requireTrust(
  { host, answers, trust, vouched = [] }: OpenOptions,
  path: string,
  secrets: Message[],
  destinations: Message[],
): Promise<void> {
  const pairsOf = (secret: Message) => destinations.map((destination) => `${secret} → ${destination}`);
  const pairs = secrets.flatMap(pairsOf);
  if (trust || pairs.length === 0) return;
  const known = (await allowed.read(host)).get(path) ?? [];
  if (pairs.every((pair) => known.includes(pair))) return;

  const id = `trust ${JSON.stringify(pairs)}`;
  const granted = [...known, ...vouched.flatMap((name) => pairsOf(`\${${name}}`))];
  if (answers?.[id] === undefined && !pairs.every((pair) => granted.includes(pair))) {
    const message = msg('workspace.wouldSendTo', {
      path,
      secrets: listOf(secrets),
      destinations: listOf(destinations),
    });
    const advice = msg('workspace.ifYouTrustFile');
    throw new Unanswered('refused', { kind: 'trust', id, message, secrets, destinations }, advice);
  }
  await allowed.update(host, (entries) => entries.set(path, [...new Set([...(entries.get(path) ?? []), ...pairs])]));
}

export const forgetTrust = (host: Host, path: string): Promise<void> =>
  allowed.update(host, (entries) => entries.delete(path));
