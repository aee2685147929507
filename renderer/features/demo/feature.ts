import { Store } from 'lucide-react';
import type { Feature } from '../../app/features.ts';
import { DemoBar } from './DemoBar.tsx';
import { setTraffic, useDemo } from './store.ts';
import { t } from './text.ts';

export const feature: Feature = {
  slots: { banner: DemoBar },
  commands() {
    const demo = useDemo.getState();
    if (demo.phase !== 'open') return [];
    const label = t(demo.traffic ? 'trafficOff' : 'trafficOn');
    return [{ id: 'demo.traffic', label, icon: Store, run: () => setTraffic(!demo.traffic) }];
  },
};
