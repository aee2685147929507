export const status = {
  equal: '일치',
  different: '다름',
  onlyRedis: 'Redis에만 있음',
  onlySql: '{{sqlName}}에만 있음',
  unreadable: '읽을 수 없음',
  unsettled: '변경 중',
  skipped: '건너뜀',
};
