import type { Feature } from '../../app/features.ts';
import { PlanSheetHost } from './PlanSheet.tsx';

export const feature: Feature = { slots: { overlay: PlanSheetHost } };
