import { catalogue } from './catalogue.ts';

export const t = catalogue('ui', {
  close: 'Close',
  cancel: 'Cancel',
  retry: 'Try again',
  loading: 'Loading…',
  failed: 'That did not work',
  tooLarge: 'This is over {{megabytes}} MB, too large to send.',
  resize: 'Resize the panes',
  copy: 'Copy',
  copied: 'Copied',
  clear: 'Clear the search',
  selectRow: 'Select',
  noExpiry: 'none',
  noSamples: 'Waiting for the first readings',
  sides: { redis: 'Redis', sql: 'MySQL' },
  value: {
    null: 'NULL',
    absent: 'absent',
    empty: 'empty',
    more_one: '… {{count, number}} more character',
    more_other: '… {{count, number}} more characters',
  },
  status: {
    equal: 'Equal',
    different: 'Different',
    onlyRedis: 'Only in Redis',
    onlySql: 'Only in MySQL',
    unreadable: 'Unreadable',
    unsettled: 'Unsettled',
  },
});
