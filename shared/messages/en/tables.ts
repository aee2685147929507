export const tables = {
  evictRow: 'Evict the keys that hold {{row}}',
  rowGone: 'This row is no longer in {{table}}.',
  namesNoRow: 'The keys of {{name}} name no row of a table.',
  redisIsTruth: 'Redis is the truth of {{name}}, so this is no copy',
  fullCache: '{{name}} has full coverage, so the application would not load it again',
  sharedValue: 'it is one value of a shared key, which the application would not load again',
  ownFields: 'it has fields that may exist nowhere else: {{fields}}',
  behindView: '{{name}} reads a view or a query, so Keyrow cannot tell which of its keys hold these rows.',
  notAllSearched: '{{name}} has too many keys to search for each page. Open a row to search them all.',
  tooLongToFollow: '{{name}} finds rows by {{column}}, which is too long here to follow.',
  notSearched: '{{name}} was not searched: {{reason}}',
} as const;
