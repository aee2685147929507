export const DIALECTS = ['mysql', 'postgres'] as const;
/** MariaDB counts as MySQL. */
export type Dialect = (typeof DIALECTS)[number];

export const DIALECT_NAMES: Record<Dialect, string> = { mysql: 'MySQL', postgres: 'PostgreSQL' };

/** What any message may use without being given it. A process has one workspace open, so one name serves. */
export const connected = { sqlName: DIALECT_NAMES.mysql };

/** From now on `{{sqlName}}` names this database. */
export function nameSql(dialect: Dialect = 'mysql'): void {
  connected.sqlName = DIALECT_NAMES[dialect];
}
