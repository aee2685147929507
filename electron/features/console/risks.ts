import type { Risk } from '../../../shared/api/console.ts';
import { utf8 } from '../../../shared/bytes.ts';
import { lookUpCommand, nameOf, type Words } from '../../../shared/console/words.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';

const tableOf = <Entry>(groups: [Entry, string[]][]): Map<string, Entry> =>
  new Map(groups.flatMap(([entry, names]) => names.map((name) => [name, entry] as const)));

const RISKS = tableOf<Risk>([
  ['erases', ['FLUSHALL', 'FLUSHDB', 'SWAPDB', 'MIGRATE', 'REPLICAOF', 'SLAVEOF', 'FT.DROPINDEX']],
  ['erases', ['SCRIPT FLUSH', 'FUNCTION FLUSH', 'FUNCTION DELETE', 'FUNCTION RESTORE', 'CLUSTER FLUSHSLOT']],
  ['blocks', ['KEYS', 'SAVE', 'CLIENT PAUSE']],
  ['stops', ['SHUTDOWN', 'DEBUG', 'FAILOVER', 'CLUSTER FAILOVER', 'CLUSTER RESET']],
  ['reconfigures', ['CONFIG SET', 'CONFIG REWRITE', 'ACL SETUSER', 'ACL DELUSER', 'ACL LOAD', 'ACL SAVE']],
  ['reconfigures', ['MODULE LOAD', 'MODULE LOADEX', 'MODULE UNLOAD', 'CLUSTER FORGET', 'CLUSTER MEET']],
  ['reconfigures', ['CLUSTER SETSLOT', 'CLUSTER DELSLOTS', 'CLUSTER DELSLOTSRANGE', 'CLUSTER FLUSHSLOTS']],
  ['reconfigures', ['CLUSTER REPLICATE', 'CLUSTER ADDSLOTS', 'CLUSTER ADDSLOTSRANGE']],
  ['disconnects', ['CLIENT KILL']],
]);

const CALL_IN_SCRIPT = /\.p?call\s*\(\s*["'](\w+)["'](?:\s*,\s*["'](\w+)["'])?/g;

/** Why a command should be confirmed first. A script is judged by the commands that it names in so many words. */
export function riskOf(words: Words): Risk | undefined {
  if (!/^EVAL(_RO)?$/.test(nameOf(words))) return lookUpCommand(RISKS, words);
  return [...(words[1] ?? '').matchAll(CALL_IN_SCRIPT)]
    .map(([, name = '', subcommand = '']) => lookUpCommand(RISKS, [utf8(name), utf8(subcommand)]))
    .find(Boolean);
}

/** After these a connection no longer gives one RESP2 reply per command. */
const UNSUPPORTED = tableOf([
  [msg('tools.usePubSub'), ['SUBSCRIBE', 'PSUBSCRIBE', 'SSUBSCRIBE', 'UNSUBSCRIBE', 'PUNSUBSCRIBE', 'SUNSUBSCRIBE']],
  [msg('tools.useProfiler'), ['MONITOR']],
  [msg('tools.changesProtocol'), ['HELLO 3', 'CLIENT REPLY', 'SCRIPT DEBUG', 'SYNC', 'PSYNC', 'REPLCONF']],
  [msg('tools.looksAfterConnection'), ['QUIT', 'RESET']],
]);

export function requireSupported(words: Words): void {
  const reason = lookUpCommand(UNSUPPORTED, words);
  if (reason) throw new KeyrowError('refused', msg('tools.unsupportedCommand', { words: nameOf(words), reason }));
}
