import { otherDatabases } from '../features/overview/other-databases.ts';
import { handle } from './handle.ts';

export const overviewHandlers = {
  coverage: handle.overview.coverage.handler(({ input, context, signal }) => context.coverage(input.again, signal)),
  otherDatabases: handle.overview.otherDatabases.handler(({ context }) => otherDatabases(context.redis)),
  metrics: handle.overview.metrics.handler(({ context, signal }) => context.metrics.follow(signal)),
  survey: handle.overview.survey.handler(({ context, signal }) => context.survey.follow(signal)),
  startSurvey: handle.overview.startSurvey.handler(({ input, context }) => {
    context.survey.start(input.all);
  }),
  cancelSurvey: handle.overview.cancelSurvey.handler(({ context }) => context.survey.cancel()),
};
