import { api, followInto } from '../../api/client.ts';
import type { Feature } from '../../app/features.ts';
import { WatchSwitch } from './controls.tsx';
import { useWatches } from './store.ts';
import { WhyCard } from './WhyCard.tsx';

export const feature: Feature = {
  follow: () => followInto(useWatches, api.watch.states, (states) => new Map(Object.entries(states))),
  slots: { compareToolbar: WatchSwitch, underRecord: WhyCard },
};
