import { LosslessNumber } from 'lossless-json';
import type { Value } from '../../codecs/codec.ts';
import type { Zone } from '../zone.ts';
import {
  epochText,
  fractionOf,
  fractionText,
  type Moment,
  NANOS,
  parseEpoch,
  parseMoment,
  plusSeconds,
  secondsOf,
  wallText,
} from './moment.ts';
import { writeTimeText } from './time-texts.ts';

/** As seconds this is the year 2286; as milliseconds, April 1970. */
const TEN_DIGITS = 10_000_000_000n * NANOS;

/** The example that best shows how the application spells times. */
export function timeExample(examples: Value[]): Moment | undefined {
  let doubtful: Moment | undefined;
  for (const value of examples) {
    const moment = parseMoment(value);
    if (moment?.form.kind !== 'epoch' || moment.form.unitDigits > 0) {
      if (moment) return moment;
    } else if (moment.nanos >= TEN_DIGITS || moment.nanos <= -TEN_DIGITS) return parseEpoch(value, 3);
    else if (moment.nanos >= TEN_DIGITS / 10n) return moment;
    // A small number, such as the 0 that stands for "never", says little about its unit.
    else doubtful ??= moment;
  }
  return doubtful;
}

function offsetText(offset: number, like: string): string {
  if (!/\d/.test(like)) return like;
  const [hours, minutes] = new Date(Math.abs(offset) * 1000).toISOString().slice(11, 16).split(':');
  const minutesPart = like.includes(':') ? `:${minutes}` : /\d{4}/.test(like) || minutes !== '00' ? minutes : '';
  return `${like.startsWith(' ') ? ' ' : ''}${offset < 0 ? '-' : '+'}${hours}${minutesPart}`;
}

/** The parts as Jackson lists them: seconds and nanoseconds only where they are not zero. */
function listed(wall: bigint, hasTime: boolean): Value {
  const parts = [...wallText(wall, 0).split(/\D/).map(Number), Number(fractionOf(wall))];
  const length = !hasTime ? 3 : parts[6] ? 7 : parts[5] ? 6 : 5;
  return parts.slice(0, length).map((part) => new LosslessNumber(String(part)));
}

/** A time, given both as an instant and as the zone's clocks read it, spelled like `example`. */
export function spellMoment({ instant, wall }: { instant: bigint; wall: bigint }, example: Moment, zone: Zone): Value {
  const { form, digits, offset } = example;
  const isMidnight = wall % (86_400n * NANOS) === 0n;
  if (form.kind === 'list') return listed(wall, form.hasTime || !isMidnight);
  if (form.kind === 'epoch') {
    const text = epochText(instant, digits, form.unitDigits);
    return form.quoted ? text : new LosslessNumber(text);
  }
  if (form.kind === 'dotnet') return `/Date(${epochText(instant, 3, 3)})/`;
  if (form.kind === 'language') {
    const reading = offset === undefined ? wall : plusSeconds(instant, offset);
    // A format without a time of day cannot spell one.
    if (!isMidnight && !form.like.format.includes('mm')) return wallText(wall, 0);
    return writeTimeText(secondsOf(reading), fractionText(reading, 9).replace(/\.?0+$/, ''), form.like);
  }
  if (!form.separator && isMidnight) return wallText(wall, 0).slice(0, 10);
  if (offset === undefined || !form.zoneText) return wallText(wall, digits, form.separator);
  const local = zone.offsetAt(secondsOf(instant));
  const followsZone =
    /\d/.test(form.zoneText) && offset === zone.offsetAt(secondsOf(example.nanos)) && local % 60 === 0;
  const used = followsZone ? local : offset;
  return `${wallText(plusSeconds(instant, used), digits, form.separator)}${offsetText(used, form.zoneText)}${form.region ?? ''}`;
}
