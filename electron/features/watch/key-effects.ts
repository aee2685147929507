/**
 * What an event did to a key's value. `whole` replaces it; `fields` sets some of a hash's; `step` alters what was there,
 * and so cannot bring back a value that was read earlier.
 */
type Effect = 'none' | 'removal' | 'whole' | 'fields' | 'step';

const EVENTS: Record<Exclude<Effect, 'step'>, string[]> = {
  none: ['expire', 'persist', 'hexpire', 'hpersist', 'new', 'keymiss', 'overwritten', 'type_changed'],
  removal: ['del', 'expired', 'evicted', 'rename_from', 'move_from'],
  whole: ['set', 'rename_to', 'move_to', 'copy_to', 'restore', 'zunionstore', 'zinterstore'],
  fields: ['hset', 'zadd'],
};

const EFFECTS = new Map(
  Object.entries(EVENTS).flatMap(([effect, events]) => events.map((event) => [event, effect as Effect])),
);

export const effectOf = (event: string): Effect => EFFECTS.get(event) ?? 'step';

export const isWrite = ({ event }: { event: string }): boolean => !['none', 'removal'].includes(effectOf(event));
