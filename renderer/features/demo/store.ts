import { create } from 'zustand';
import type { DemoState } from '../../../shared/api/demo.ts';
import { api, follow } from '../../api/client.ts';
import { notifyError } from '../../ui/notify.ts';

export const useDemo = create<DemoState>(() => ({ phase: 'off' }));

follow(
  (options) => api.demo.state(undefined, options),
  (state) => useDemo.setState(state, true),
);

export const setTraffic = (on: boolean) => api.demo.setTraffic({ on }).catch(notifyError);
