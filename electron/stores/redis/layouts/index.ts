import type { LayoutName } from '../../../../shared/settings/mapping.ts';
import { listLayout, setLayout } from './collections.ts';
import { hashLayout } from './hash.ts';
import type { Layout } from './layout.ts';
import { hashFieldLayout, zsetMemberLayout } from './members.ts';
import { stringLayout } from './string.ts';

const LAYOUTS: Record<LayoutName, Layout> = {
  hash: hashLayout,
  json: stringLayout,
  string: stringLayout,
  'hash-field': hashFieldLayout,
  'zset-member': zsetMemberLayout,
  list: listLayout,
  set: setLayout,
};

export const layoutNamed = (name: LayoutName = 'hash'): Layout => LAYOUTS[name];
