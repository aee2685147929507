import { metricsOf } from '../overview/metrics.ts';
import { surveyOf } from '../overview/survey.ts';
import { handle } from './handle.ts';

export const overviewHandlers = {
  metrics: handle.overview.metrics.handler(({ context, signal }) =>
    metricsOf(context.session.workspace).follow(signal),
  ),
  survey: handle.overview.survey.handler(({ context, signal }) => surveyOf(context.session.workspace).follow(signal)),
  startSurvey: handle.overview.startSurvey.handler(({ input, context }) => {
    surveyOf(context.session.workspace).start(input.all);
  }),
  cancelSurvey: handle.overview.cancelSurvey.handler(({ context }) => surveyOf(context.session.workspace).cancel()),
};
