import type { Dialect } from '../../../shared/dialect.ts';
import type { Tls } from '../../../shared/settings/url-options.ts';
import type { Address } from '../net/address.ts';
import type { Route } from '../net/route.ts';

/** Everything needed to reach a SQL database, secrets included. */
export interface SqlTarget {
  dialect: Dialect;
  address: Address;
  database: string;
  /** PostgreSQL's `search_path`, where the URL names one. */
  schema?: string;
  /** The application's own zone, where its URL names one. */
  timezone?: string;
  username?: string;
  password?: string;
  tls?: Tls;
  /** The store closes it. */
  route: Route;
  /** Whether the server's public key may be fetched over a connection without TLS. */
  allowPublicKeyRetrieval: boolean;
  readOnly: boolean;
  timeoutMs: number;
}
