import type { Feature } from '../../app/features.ts';
import { TablesScreen } from './TablesScreen.tsx';

export const feature: Feature = { screen: { id: 'tables', component: TablesScreen } };
