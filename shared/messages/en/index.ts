import { changes } from './changes.ts';
import { codecs } from './codecs.ts';
import { common } from './common.ts';
import { desktop } from './desktop.ts';
import { doctor } from './doctor.ts';
import { keys } from './keys.ts';
import { mapping } from './mapping.ts';
import { net } from './net.ts';
import { postgres } from './postgres.ts';
import { redis } from './redis.ts';
import { repair } from './repair.ts';
import { report } from './report.ts';
import { settings } from './settings.ts';
import { sql } from './sql.ts';
import { status } from './status.ts';
import { sync } from './sync.ts';
import { tools } from './tools.ts';
import { wal } from './wal.ts';
import { workspace } from './workspace.ts';

export const en = {
  changes,
  codecs,
  common,
  desktop,
  doctor,
  keys,
  mapping,
  net,
  postgres,
  redis,
  repair,
  report,
  settings,
  sql,
  status,
  sync,
  tools,
  wal,
  workspace,
};
