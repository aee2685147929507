import { koreanMessage } from '../../shared/korean/translate.ts';
import type { Language } from '../../shared/language.ts';
import { KOREAN_STATUSES } from '../../shared/statuses.ko.ts';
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
  listed: (count: string) => `${count} records are listed.`,
  columns: { status: 'Status', key: 'Key', field: 'Field', expiry: 'Expires in' },
  absent: 'absent',
  empty: 'empty',
  never: 'never',
  seconds: (count: string) => `${count} s`,
  /** A reason or a note, which the backend words in English. */
  message: (english: string) => english,
};

export type ReportText = typeof en;

const ko: ReportText = {
  title: '불일치 보고서',
  comparedAt: (time) => `Keyrow가 ${time}에 비교했습니다.`,
  truth: (side) => `${side} 기준입니다.`,
  drift: (count) => `불일치: ${count}개`,
  statuses: { ...KOREAN_STATUSES, skipped: '건너뜀' },
  tally: (count, status) => `${status} ${count}개`,
  unfinished: '비교가 끝나지 않았으므로 불일치가 더 있을 수 있습니다.',
  byField: (fields) => `필드별: ${fields}`,
  neverExpire: (count) => `만료되지 않는 낡은 키: ${count}개`,
  timeShift: (column, zone) => `${column}의 차이는 모두 timezone: ${zone} 설정으로 설명됩니다.`,
  listed: (count) => `레코드 ${count}개만 표시합니다.`,
  columns: { status: '상태', key: '키', field: '필드', expiry: '만료까지' },
  absent: '없음',
  empty: '빈 값',
  never: '만료 없음',
  seconds: (count) => `${count}초`,
  message: koreanMessage,
};

export const REPORT_TEXT: Record<Language, ReportText> = { en, ko };
