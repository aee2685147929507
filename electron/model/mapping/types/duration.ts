import { LosslessNumber } from 'lossless-json';
import { utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import type { Value } from '../../codecs/codec.ts';
import { scalarText } from '../held.ts';
import { type ColumnType, unfit } from './column-type.ts';
import { parseDecimal, scaled, unscaledText, wholeDigits } from './decimal.ts';
import { agree, fractionOf, fractionText, NANOS, partsOf, plusSeconds, secondsOf, unitOf } from './moment.ts';

const CLOCK = /^(-?)()(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d{1,9})?))?$/;
const ISO = /^(-?)P(?=.)(?:(\d{1,3})D)?(?:T(?:(\d{1,4})H)?(?:(\d{1,6})M)?(?:(\d{1,8}(?:\.\d{1,9})?)S)?)?$/;

function nanosOfSeconds(text: string | undefined): bigint | undefined {
  const number = parseDecimal(text);
  return number && wholeDigits(number) <= 8 ? scaled(number, 9) : undefined;
}

/** `9:30:00`, ISO 8601's `PT9H30M`, Jackson's `[9,30]`, or a number of seconds. */
function parseDuration(value: Value): { nanos: bigint; form: 'clock' | 'iso' | 'list' | 'seconds' } | undefined {
  const text = scalarText(value) ?? '';
  const clock = CLOCK.exec(text);
  const parts = clock ?? ISO.exec(text);
  if (parts) {
    const [, sign, days = 0, hours = 0, minutes = 0, seconds = '0'] = parts;
    const size = plusSeconds(
      nanosOfSeconds(seconds) ?? 0n,
      (Number(days) * 24 + Number(hours)) * 3600 + Number(minutes) * 60,
    );
    return { nanos: sign ? -size : size, form: clock ? 'clock' : 'iso' };
  }
  const [hours, minutes, seconds = 0, fraction = 0, extra] = partsOf(value) ?? [];
  if (hours !== undefined && minutes !== undefined && extra === undefined) {
    return { nanos: plusSeconds(BigInt(fraction), hours * 3600 + minutes * 60 + seconds), form: 'list' };
  }
  const nanos = nanosOfSeconds(text);
  return nanos === undefined ? undefined : { nanos, form: 'seconds' };
}

function split(nanos: bigint) {
  const size = nanos < 0n ? -nanos : nanos;
  const total = secondsOf(size);
  return {
    sign: nanos < 0n ? '-' : '',
    size,
    parts: [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60],
  };
}

export function durationType(column: ColumnInfo): ColumnType {
  const digits = column.type.scale ?? 0;
  return {
    match({ value }, cell) {
      const [held, stored] = [parseDuration(value), parseDuration(cell)];
      if (!held || !stored) return undefined;
      const sign = held.nanos < 0n ? -1n : 1n;
      return agree(stored.nanos * sign, digits, held.nanos * sign, 9) ? 'duration' : undefined;
    },
    toCell({ value }) {
      const duration = parseDuration(value);
      if (!duration) throw unfit(msg('mapping.notTimeOrDuration'));
      const { sign, size, parts } = split(duration.nanos);
      return utf8(
        `${sign}${parts.map((part) => String(part).padStart(2, '0')).join(':')}${fractionText(size, digits)}`,
      );
    },
    spell(cell, { examples }) {
      const example = examples.find(parseDuration);
      const form = example === undefined ? 'clock' : parseDuration(example)?.form;
      const nanos = parseDuration(cell)?.nanos ?? 0n;
      const { sign, size, parts } = split(nanos);
      if (form === 'iso') return `${sign}PT${parts[0]}H${parts[1]}M${parts[2]}${fractionText(size, digits)}S`;
      if (form === 'list' && !sign) {
        const all = [...parts, Number(fractionOf(size))];
        const length = size % NANOS ? 4 : parts[2] ? 3 : 2;
        return all.slice(0, length).map((part) => new LosslessNumber(String(part)));
      }
      if (form !== 'seconds') return cell;
      const seconds = unscaledText(nanos / unitOf(digits), digits);
      return typeof example === 'string' ? seconds : new LosslessNumber(seconds);
    },
    show: (cell) => cell,
  };
}
