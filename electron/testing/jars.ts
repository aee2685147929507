import { join } from 'node:path';
import { run } from '../features/demo/servers/install.ts';

/** The class path of one of the lists in `scripts/java/`, fetched from Maven Central on first use. */
export const classPath = async (name: 'kafka' | 'debezium') =>
  join((await run('sh', ['scripts/java/jars.sh', name])).trim(), '*');
