import { readProject } from '../features/project/project.ts';
import { handleInSession } from './handle.ts';

export const projectHandlers = {
  read: handleInSession.project.read.handler(({ input }) => readProject(input.path)),
};
