import { BlockList, isIP } from 'node:net';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { HOST } from '../../../shared/settings/url.ts';

export interface HostPort {
  host: string;
  port: number;
}

/** A TCP server or a Unix socket. */
export type Address = HostPort | { path: string };

export function hostPort({ host, port }: { host: string; port: string }, defaultPort: number): HostPort {
  const number = port === '' ? defaultPort : Number(port);
  if (!/^\d*$/.test(port) || number < 1 || number > 65535) throw new KeyrowError('invalid', msg('net.badPort'));
  if (!HOST.test(host)) throw new KeyrowError('invalid', msg('net.badHost'));
  return { host: host || '127.0.0.1', port: number };
}

export function showAddress(address: Address): string {
  if ('path' in address) return address.path;
  return `${address.host.includes(':') ? `[${address.host}]` : address.host}:${address.port}`;
}

export const hostOf = (address: Address): string => ('path' in address ? 'localhost' : address.host);

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Judged by the name alone: a look-up would already tell a stranger's server something. */
export function isLoopback(address: Address): boolean {
  const host = hostOf(address);
  const family = isIP(host);
  return family ? LOOPBACK.check(host, family === 6 ? 'ipv6' : 'ipv4') : host.toLowerCase() === 'localhost';
}
