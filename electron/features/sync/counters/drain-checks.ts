import { utf8 } from '../../../../shared/bytes.ts';
import type { Check } from '../../../../shared/engines.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import type { BoundMapping } from '../../../workspace/mappings.ts';
import { evictionRisk } from '../redis-mark.ts';
import { isCounter } from './amounts.ts';
import { Staging } from './staging.ts';

function misfitOf({ mapping: { settings, bindings } }: BoundMapping): Message | undefined {
  const { layout = 'hash', value } = settings;
  if (layout !== 'hash' && value === undefined) return msg('sync.countersNeedHash');
  const counters = bindings.all.filter(isCounter);
  const other = counters.find(({ kind }) => kind !== 'integer' && kind !== 'decimal' && kind !== 'float');
  if (other) return msg('sync.notNumber', { column: other.column.name });
  return counters.length === 0 ? msg('sync.noNumericColumn') : undefined;
}

/** Runs the staging script on a key that does not exist, which writes nothing. */
async function scriptRefusal({ redis, mapping }: BoundMapping): Promise<Message | undefined> {
  const staging = new Staging(redis, mapping.settings.layout ?? 'hash', 'probe');
  const key = staging.nameFor(utf8('probe'));
  const [reply] = await staging.stage([[staging.nameFor(key), { ref: { key }, id: [], fields: [[key, '']] }]]);
  return reply instanceof KeyrowError ? msg('sync.drainingNeedsLua', { message: reply.wording }) : undefined;
}

export async function checkDrain(bound: BoundMapping): Promise<Check[]> {
  const detail = misfitOf(bound) ?? (await scriptRefusal(bound));
  const risk = await evictionRisk(bound.redis);
  return [
    { title: msg('sync.countersCanBeDrained'), status: detail ? 'failed' : 'passed', detail },
    {
      title: msg('sync.countersAreNotEvicted'),
      status: risk ? 'warning' : 'passed',
      detail: risk && msg('sync.evictionLosesAmounts', { risk }),
    },
  ];
}
