import type { CommandDoc } from '../../../shared/api/console.ts';
import { hasCode } from '../../../shared/errors.ts';
import { pairsOf } from '../../../shared/pairs.ts';
import type { RedisStore, Reply } from '../../stores/redis/store.ts';

const listOf = (reply: Reply | undefined): Reply[] => (Array.isArray(reply) ? reply : []);
const textIn = (reply: Reply | undefined): string | undefined => (typeof reply === 'string' ? reply : undefined);

const fieldsOf = (reply: Reply | undefined): Map<string, Reply> =>
  new Map(pairsOf(listOf(reply)).map(([name, value]) => [String(name), value]));

function syntaxOf(argument: Reply): string {
  const fields = fieldsOf(argument);
  const flags = listOf(fields.get('flags'));
  const type = fields.get('type');
  const token = textIn(fields.get('token'));
  const parts = listOf(fields.get('arguments')).map(syntaxOf);
  const name = type === 'pure-token' ? '' : textIn(fields.get('display_text') ?? fields.get('name'));
  const value = parts.length > 0 ? parts.join(type === 'oneof' ? '|' : ' ') : name;
  const once = [token, value].filter(Boolean).join(' ');
  const all = flags.includes('multiple' as Reply)
    ? `${once} [${flags.includes('multiple_token' as Reply) ? once : value} ...]`
    : once;
  return flags.includes('optional' as Reply) ? `[${all}]` : all;
}

function keywordsOf(argument: Reply): string[] {
  const fields = fieldsOf(argument);
  const token = textIn(fields.get('token'));
  return [...(token ? [token] : []), ...listOf(fields.get('arguments')).flatMap(keywordsOf)];
}

function docsIn(reply: Reply | undefined): CommandDoc[] {
  return [...fieldsOf(reply)].flatMap(([name, doc]) => {
    const fields = fieldsOf(doc);
    const args = listOf(fields.get('arguments'));
    const own = {
      name: name.replace('|', ' ').toUpperCase(),
      syntax: args.map(syntaxOf).join(' '),
      keywords: [...new Set(args.flatMap(keywordsOf))],
      summary: textIn(fields.get('summary')),
      complexity: textIn(fields.get('complexity')),
    };
    return [own, ...docsIn(fields.get('subcommands'))];
  });
}

/** The server's own documentation, modules included. A server older than `COMMAND DOCS` gives names alone. */
export async function commandDocs(redis: RedisStore): Promise<CommandDoc[]> {
  try {
    return docsIn(await redis.call('COMMAND', 'DOCS'));
  } catch (error) {
    if (!hasCode(error, 'server')) throw error;
    const commands = await redis.call<Reply[][]>('COMMAND');
    return commands.map(([name]) => ({ name: String(name).toUpperCase(), syntax: '', keywords: [] }));
  }
}
