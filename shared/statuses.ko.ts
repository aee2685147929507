/** A finding's status in Korean, for the window and the report alike. */
export const KOREAN_STATUSES = {
  equal: '일치',
  different: '다름',
  onlyRedis: 'Redis에만 있음',
  unreadable: '읽을 수 없음',
  unsettled: '변경 중',
};
