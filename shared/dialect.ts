export const DIALECTS = ['mysql', 'postgres'] as const;
/** MariaDB counts as MySQL. */
export type Dialect = (typeof DIALECTS)[number];

export const DIALECT_NAMES: Record<Dialect, string> = { mysql: 'MySQL', postgres: 'PostgreSQL' };
