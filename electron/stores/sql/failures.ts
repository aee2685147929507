import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { TableName } from '../../../shared/tables.ts';
import { codeOf } from '../net/failures.ts';

/**
 * What a server's error means. `server` is any other fault that is not the values' own, such as a full disk or a vanished
 * column, and `row` is the rest.
 */
export type Fault =
  'gone' | 'denied' | 'readOnly' | 'lockConflict' | 'duplicateKey' | 'noSuchTable' | 'tooLarge' | 'server' | 'row';

/** The server refused a statement. */
export class StatementError extends KeyrowError {
  fault: Fault = 'row';
}

export const isFault = (error: unknown, ...faults: Fault[]): boolean =>
  error instanceof StatementError && faults.includes(error.fault);

/** The `code` of a driver's error when the server declines TLS. */
export const NO_TLS = 'HANDSHAKE_NO_SSL_SUPPORT';

export const lacksTls = (error: unknown): boolean => error instanceof Error && codeOf(error.cause) === NO_TLS;

/** The account may not read a parent. */
export class HiddenParent extends KeyrowError {
  readonly fix: string;

  constructor(parent: TableName, fix: string) {
    super('denied', msg('sql.unreadableCascadeParent', { table: parent.table }));
    this.fix = fix;
  }
}
