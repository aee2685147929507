export const status = {
  equal: 'equal',
  different: 'different',
  onlyRedis: 'only in Redis',
  onlySql: 'only in {{sqlName}}',
  unreadable: 'unreadable',
  unsettled: 'unsettled',
  skipped: 'skipped',
} as const;
