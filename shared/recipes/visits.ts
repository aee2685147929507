import { DateTime } from 'luxon';
import { durationMs } from '../duration.ts';
import { KeyrowError } from '../errors.ts';
import { msg } from '../messages/message.ts';
import { defineRecipe, springBean, springScript } from './recipe.ts';
import { COUNT_VISIT, visitMarker } from './scripts.ts';

const inputs = { prefix: 'recipe:visits:', visitor: 'visitor-7', kind: 'member', timezone: 'UTC', keep: '7d' };

function today({ prefix, visitor, timezone }: typeof inputs) {
  const now = DateTime.now().setZone(timezone);
  if (!now.isValid) throw new KeyrowError('invalid', msg('common.badTimeZone', { timezone }));
  const key = prefix + now.toFormat('yyyyMMdd');
  return { key, marker: visitMarker(key, visitor), midnight: now.plus({ days: 1 }).startOf('day').toUnixInteger() };
}

export const visits = defineRecipe({
  inputs,
  steps: {
    visit: {
      commands(values) {
        const { key, marker, midnight } = today(values);
        const keep = Math.ceil(durationMs(values.keep) / 1000);
        return [['EVAL', COUNT_VISIT, '2', key, marker, values.kind, `${midnight}`, `${keep}`]];
      },
    },
  },
  inspect(values) {
    const { key, marker } = today(values);
    return [
      ['HGETALL', key],
      ['TTL', key],
      ['TTL', marker],
    ];
  },
  ioredis: `const COUNT_VISIT = \`${COUNT_VISIT}\`;
const KEEP_SECONDS = 7 * 86400;

/** True on a visitor's first visit of the day, in this process's time zone. Keep that the same as the mapping's. */
export async function countVisit(redis, visitor, type, now = new Date()) {
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  const key = 'visits:' + (year * 10000 + (month + 1) * 100 + day);
  const marker = 'seen:{' + key + '}:' + visitor;
  const midnight = new Date(year, month, day + 1).getTime() / 1000;
  return Number(await redis.eval(COUNT_VISIT, 2, key, marker, type, midnight, KEEP_SECONDS)) === 1;
}
`,
  spring: springBean(
    'Visits',
    [
      ...['java.time.LocalDate', 'java.time.ZoneId', 'java.time.format.DateTimeFormatter'],
      ...['java.util.List', '.script.RedisScript'],
    ],
    {
      constants: `${springScript('COUNT_VISIT', 'Long', COUNT_VISIT)}
  private static final String KEEP_SECONDS = String.valueOf(7 * 86400);`,
      methods: `
  /** True on a visitor's first visit of the day. Pass the mapping's time zone. */
  public boolean count(String visitor, String type, ZoneId zone) {
    LocalDate today = LocalDate.now(zone);
    String key = "visits:" + today.format(DateTimeFormatter.BASIC_ISO_DATE);
    String marker = "seen:{" + key + "}:" + visitor;
    String midnight = String.valueOf(today.plusDays(1).atStartOfDay(zone).toEpochSecond());
    return redis.execute(COUNT_VISIT, List.of(key, marker), type, midnight, KEEP_SECONDS) == 1;
  }`,
    },
  ),
});
