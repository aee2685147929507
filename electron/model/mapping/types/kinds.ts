import type { ColumnInfo, ColumnKind } from '../../../../shared/tables.ts';

export const kindOf = (column: ColumnInfo): ColumnKind => column.type.kind;

export const isUuidColumn = ({ type }: ColumnInfo): boolean => type.isPadded === true && type.maxBytes === 16;

/** The catalogue garbles backslashes and four-byte characters in labels. */
export const mayBeGarbled = (label: string): boolean => /[?\\]/.test(label);
