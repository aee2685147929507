import { hasFlag, list } from '@ioredis/commands';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { Argument, Reply } from './store.ts';

/** Why a command may not be sent, if it may not. */
export type Guard = (name: string, subcommand: unknown) => KeyrowError | undefined;

export const allowAll: Guard = () => undefined;

export function checkAll(guard: Guard, commands: readonly (readonly Argument[])[]): void {
  for (const command of commands) {
    const refusal = guard(`${command[0]}`, command[1]);
    if (refusal) throw refusal;
  }
}

/** Commands that change no data and no setting, though servers do not flag them `readonly`. */
const INSPECTION = `
  auth hello ping echo quit reset select time info role lastsave command monitor readonly asking
  multi exec discard watch unwatch subscribe psubscribe ssubscribe unsubscribe punsubscribe sunsubscribe pubsub
  acl|whoami acl|cat acl|dryrun config|get module|list script|exists script|kill function|list function|stats function|kill
  client|id client|info client|list client|getname client|setname client|setinfo
  cluster|info cluster|slots cluster|shards cluster|nodes cluster|myid cluster|keyslot
  cluster|countkeysinslot cluster|getkeysinslot
  slowlog|get slowlog|len latency|latest latency|history latency|doctor latency|histogram
  memory|usage memory|stats memory|doctor object|encoding object|freq object|idletime object|refcount
  xinfo|stream xinfo|groups xinfo|consumers`
  .trim()
  .split(/\s+/);

function flaggedIn(commands: Reply): string[] {
  if (!Array.isArray(commands)) return [];
  return commands.flatMap((command) => {
    if (!Array.isArray(command)) return [];
    const [name, , flags] = command;
    const reads = Array.isArray(flags) && flags.some((flag) => flag === 'readonly');
    return [...(reads ? [String(name).toLowerCase()] : []), ...flaggedIn(command[9] ?? null)];
  });
}

/** An allow-list from the server's reply to `COMMAND`, or from Redis's published flags where that is forbidden. */
export function allowReads(commands: Reply | undefined): Guard {
  const flagged = commands ? flaggedIn(commands) : list.filter((name) => hasFlag(name, 'readonly'));
  const allowed = new Set([...flagged, ...INSPECTION]);
  const containers = new Set([...allowed].filter((name) => name.includes('|')).map((name) => name.split('|')[0]));
  return (name, subcommand) => {
    const command = name.toLowerCase();
    if (allowed.has(command)) return undefined;
    const full = containers.has(command) ? `${command}|${String(subcommand ?? '').toLowerCase()}` : command;
    if (allowed.has(full)) return undefined;
    const shown = full.replace('|', ' ').trim().toUpperCase();
    return new KeyrowError('refused', msg('redis.readOnly', { shown }));
  };
}
