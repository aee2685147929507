import type { Feature } from '../../app/features.ts';
import { PaletteButton } from './PaletteButton.tsx';

export const feature: Feature = { slots: { topBar: PaletteButton } };
