import { utf8 } from '../../../../shared/bytes.ts';
import type { Check } from '../../../../shared/engines.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { BoundMapping } from '../../../workspace/mappings.ts';
import { evictionRisk } from '../redis-mark.ts';
import { isCounter } from './amounts.ts';
import { Staging } from './staging.ts';

function misfitOf({ mapping: { settings, bindings } }: BoundMapping): string | undefined {
  const { layout = 'hash', value } = settings;
  if (layout !== 'hash' && value === undefined) return 'A JSON document cannot be counted in atomically. Use a hash.';
  const counters = bindings.all.filter(isCounter);
  const other = counters.find(({ kind }) => kind !== 'integer' && kind !== 'decimal' && kind !== 'float');
  if (other) return `${other.column.name} is not a number, so nothing can be added to it. Leave it out of fields.`;
  return counters.length === 0 ? 'The table has no numeric column beside its id.' : undefined;
}

/** Runs the staging script on a key that does not exist, which writes nothing. */
async function scriptRefusal({ redis, mapping }: BoundMapping): Promise<string | undefined> {
  const staging = new Staging(redis, mapping.settings.layout ?? 'hash', 'probe');
  const key = staging.nameFor(utf8('probe'));
  const [reply] = await staging.stage([[staging.nameFor(key), { ref: { key }, id: [], fields: [[key, '']] }]]);
  return reply instanceof KeyrowError ? `Draining needs Lua. ${reply.message}` : undefined;
}

export async function checkDrain(bound: BoundMapping): Promise<Check[]> {
  const detail = misfitOf(bound) ?? (await scriptRefusal(bound));
  const risk = await evictionRisk(bound.redis);
  return [
    { title: 'Counters can be drained', status: detail ? 'failed' : 'passed', detail },
    {
      title: 'Counters are not evicted',
      status: risk ? 'warning' : 'passed',
      detail: risk && `${risk} Amounts that are evicted before a flush are lost.`,
    },
  ];
}
