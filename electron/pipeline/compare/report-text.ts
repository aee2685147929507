import { type Coverage, keysIn } from '../../../shared/api/overview.ts';
import { connected } from '../../../shared/dialect.ts';
import type { FieldDifference } from '../../../shared/findings.ts';
import type { Language } from '../../../shared/language.ts';
import { type Message, render } from '../../../shared/messages/message.ts';
import { partsOf } from '../../../shared/not-compared.ts';
import { KOREAN_STATUSES } from '../../../shared/statuses.ko.ts';
import { STATUS_WORDS } from './finding.ts';

/** Numbers and times arrive formatted. */
const en = {
  title: 'Drift report',
  comparedAt: (time: string) => `Compared by Keyrow at ${time}.`,
  truth: (side: string) => `${side} is the truth.`,
  drift: (count: string) => `Drift: ${count}`,
  statuses: STATUS_WORDS,
  tally: (count: string, status: string) => `${count} ${status}`,
  unfinished: 'The comparison did not finish, so there may be more.',
  byField: (fields: string) => `By field: ${fields}.`,
  neverExpire: (count: string) => `Stale with no expiry: ${count}.`,
  timeShift: (column: string, zone: string) => `Every difference in ${column} would be explained by timezone: ${zone}.`,
  nothingCompared: 'Nothing to compare',
  noRecords: 'No key in Redis is a record of this mapping.',
  notCompared: (fields: string) => `Not compared: ${fields}.`,
  listsNotCompared: (lists: string) => `The items of ${lists} were checked, but not which rows belong there.`,
  listNotCompared: "Each list's items were checked, but not which rows belong in it.",
  uncovered: (families: string) => `No mapping checked these keys: ${families}.`,
  uncoveredAmong: (families: string, seen: string) =>
    `Among the first ${seen} keys, no mapping checked these: ${families}.`,
  filtered: (filters: string) => `Only some records are listed. Filter: ${filters}.`,
  filters: { statuses: 'status', column: 'field', cause: 'cause', search: 'key contains' },
  listed: (count: string) => `${count} records are listed.`,
  columns: { status: 'Status', key: 'Key', field: 'Field', expiry: 'Expires in' },
  absent: 'absent',
  noItem: 'no item',
  noRow: 'no row',
  outOfOrder: (place: string) => `out of order: ${place}`,
  empty: 'empty',
  never: 'never',
  seconds: (count: string) => `${count} s`,
  /** A reason or a note, which the backend words in English. */
  message: (message: Message) => String(message),
};

type ReportText = typeof en;

const ko: ReportText = {
  title: '불일치 보고서',
  comparedAt: (time) => `Keyrow가 ${time}에 비교했습니다.`,
  truth: (side) => `${side} 기준입니다.`,
  drift: (count) => `불일치: ${count}개`,
  statuses: {
    ...KOREAN_STATUSES,
    get onlySql() {
      return `${connected.sqlName}에만 있음`;
    },
    skipped: '건너뜀',
  },
  tally: (count, status) => `${status} ${count}개`,
  unfinished: '비교가 끝나지 않았으므로 불일치가 더 있을 수 있습니다.',
  byField: (fields) => `필드별: ${fields}`,
  neverExpire: (count) => `만료되지 않는 낡은 키: ${count}개`,
  timeShift: (column, zone) => `${column}의 차이는 모두 timezone: ${zone} 설정으로 설명됩니다.`,
  nothingCompared: '비교할 레코드 없음',
  noRecords: 'Redis에 이 매핑의 레코드인 키가 없습니다.',
  notCompared: (fields) => `비교하지 않음: ${fields}`,
  listsNotCompared: (lists) => `${lists}의 항목은 확인했지만, 어떤 행이 들어 있어야 하는지는 확인하지 않았습니다.`,
  listNotCompared: '목록의 항목은 확인했지만, 어떤 행이 들어 있어야 하는지는 확인하지 않았습니다.',
  uncovered: (families) => `어떤 매핑도 확인하지 않은 키: ${families}`,
  uncoveredAmong: (families, seen) => `처음 ${seen}개 키 중 어떤 매핑도 확인하지 않은 키: ${families}`,
  filtered: (filters) => `일부 레코드만 표시합니다. 필터: ${filters}`,
  filters: { statuses: '상태', column: '필드', cause: '원인', search: '키에 포함' },
  listed: (count) => `레코드 ${count}개만 표시합니다.`,
  columns: { status: '상태', key: '키', field: '필드', expiry: '만료까지' },
  absent: '없음',
  noItem: '항목 없음',
  noRow: '행 없음',
  outOfOrder: (place) => `순서 다름: ${place}`,
  empty: '빈 값',
  never: '만료 없음',
  seconds: (count) => `${count}초`,
  message: (message) => render(message, 'ko'),
};

const REPORT_TEXT: Record<Language, ReportText> = { en, ko };

export interface Wording extends ReportText {
  count(number: number): string;
}

export const wordingFor = (language: Language, locale: string = language): Wording => ({
  ...REPORT_TEXT[language],
  count: new Intl.NumberFormat(locale).format,
});

export function notComparedSentences(paths: string[], words: Wording): string[] {
  const { fields, lists, isList } = partsOf(paths);
  return [
    fields.length > 0 && words.notCompared(fields.join(', ')),
    lists.length > 0 && words.listsNotCompared(lists.join(', ')),
    isList && words.listNotCompared,
  ].filter((sentence) => sentence !== false);
}

const NAMED_FAMILIES = 8;

/** Names the largest families of keys that no mapping checks, if there are any. */
export function uncoveredSentence({ families, complete }: Coverage, words: Wording): string | undefined {
  const names = families
    .filter(({ mapping }) => mapping === undefined)
    .map(({ pattern, keys }) => `${pattern} (${words.count(keys)})`);
  if (names.length === 0) return undefined;
  const list = (names.length > NAMED_FAMILIES ? [...names.slice(0, NAMED_FAMILIES), '…'] : names).join(', ');
  return complete ? words.uncovered(list) : words.uncoveredAmong(list, words.count(keysIn(families)));
}

/** What to say in place of a side's value, where an item is extra, missing or out of order. */
export function problemText(
  { problem, redis, sql }: FieldDifference,
  words: Wording,
): { redis?: string; sql?: string } {
  if (problem === 'order') return { redis: words.outOfOrder(String(redis)), sql: String(sql) };
  return problem === 'extra' ? { sql: words.noRow } : problem === 'missing' ? { redis: words.noItem } : {};
}
