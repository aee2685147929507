import { direct, type Route } from '../stores/net/route.ts';
import { Tunnel, type TunnelCopy } from '../stores/net/tunnel.ts';
import type { RedisTarget } from '../stores/redis/target.ts';
import type { SqlTarget } from '../stores/sql/target.ts';

/** A target as plain data, with every question already answered. */
interface Portable<Target> {
  settings: Omit<Target, 'route'>;
  tunnel?: TunnelCopy;
}

export interface PortableTargets {
  redis: Portable<RedisTarget>;
  sql?: Portable<SqlTarget>;
}

export const portable = <Target extends { route: Route }>({ route, ...settings }: Target): Portable<Target> => ({
  settings,
  tunnel: route instanceof Tunnel ? route.copy() : undefined,
});

export const targetOf = <Target>({ settings, tunnel }: Portable<Target>) => ({
  ...settings,
  route: tunnel ? Tunnel.from(tunnel) : direct,
});

/** A store closes its route, even when it fails to open, so another attempt needs its own. */
export const withNewRoute = <Target extends { route: Route }>(target: Target): Target => ({
  ...target,
  route: targetOf(portable(target)).route,
});
