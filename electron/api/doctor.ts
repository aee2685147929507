import { examine } from '../features/doctor/examine.ts';
import { handle } from './handle.ts';

export const doctorHandlers = {
  examine: handle.doctor.examine.handler(({ context, signal }) => examine(context.workspace, { signal })),
};
