export const namespace = 'ui';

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
  noExpiry: '없음',
  noSamples: '첫 측정값을 기다리는 중',
  sides: { redis: 'Redis', sql: 'MySQL' },
  value: { null: 'NULL', absent: '없음', empty: '빈 값', more_other: '… 외 {{count, number}}자' },
  status: {
    equal: '일치',
    different: '다름',
    onlyRedis: 'Redis에만 있음',
    onlySql: 'MySQL에만 있음',
    unreadable: '읽을 수 없음',
    unsettled: '변경 중',
  },
};
