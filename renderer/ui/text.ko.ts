import { status } from '../../shared/messages/ko/status.ts';

const { skipped: _, ...statuses } = status;
export const messages = {
  close: '닫기',
  cancel: '취소',
  retry: '다시 시도',
  loading: '불러오는 중…',
  failed: '작업에 실패했습니다',
  tooLarge: '{{megabytes}} MB가 넘어 보낼 수 없습니다.',
  resize: '패널 크기 조절',
  copy: '복사',
  copied: '복사됨',
  clear: '검색어 지우기',
  selectRow: '선택',
  columnWidth: '열 너비',
  columnWidthHint: '끌어서 너비를 조절합니다. 두 번 클릭하면 원래대로 돌아갑니다.',
  unsaved: {
    title: '입력한 내용을 버릴까요?',
    body: '아직 저장하지 않았습니다.',
    discard: '버리기',
    keep: '계속 편집',
  },
  layouts: {
    hash: '해시',
    json: '문서',
    string: '문자열',
    'hash-field': '공유 해시의 필드',
    'zset-member': '정렬 집합의 멤버',
    list: '리스트',
    set: '집합',
  },
  noExpiry: '없음',
  noSamples: '첫 측정값을 기다리는 중',
  sides: { redis: 'Redis', sql: '{{sqlName}}' },
  value: { null: 'NULL', absent: '없음', empty: '빈 값', more_other: '… 외 {{count, number}}자' },
  status: statuses,
};
