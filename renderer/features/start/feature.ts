import type { Feature } from '../../app/features.ts';
import { StartScreen } from './StartScreen.tsx';

export const feature: Feature = { slots: { start: StartScreen } };
