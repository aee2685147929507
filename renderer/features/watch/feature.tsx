import { useEffect } from 'react';
import type { Feature } from '../../app/features.ts';
import { WatchSwitch } from './controls.tsx';
import { followWatches } from './store.ts';
import { WhyCard } from './WhyCard.tsx';

function FollowWatches() {
  useEffect(followWatches, []);
  return null;
}

export const feature: Feature = {
  slots: { inWorkspace: FollowWatches, compareToolbar: WatchSwitch, underRecord: WhyCard },
};
