import type { Tls } from '../../../shared/settings/url-options.ts';
import type { Address, HostPort } from '../net/address.ts';
import type { Route } from '../net/route.ts';

interface RedisLogin {
  username?: string;
  password?: string;
}

/** Everything needed to reach a Redis database, secrets included. */
export interface RedisTarget extends RedisLogin {
  /** The server, any node of a cluster, or the first Sentinel. */
  address: Address;
  db: number;
  tls?: Tls;
  /** The store closes it. */
  route: Route;
  sentinel?: RedisLogin & { name: string; others: HostPort[] };
  /** Detected when absent. `false` stays on this one node of a cluster. */
  cluster?: boolean;
  readOnly: boolean;
  timeoutMs: number;
}
