import { followCoverage } from '../features/overview/coverage/coverage.ts';
import { metricsOf } from '../features/overview/metrics.ts';
import { otherDatabases } from '../features/overview/other-databases.ts';
import { surveyOf } from '../features/overview/survey.ts';
import { suggestionsFor } from '../features/suggest/suggestions.ts';
import { handle } from './handle.ts';

export const overviewHandlers = {
  coverage: handle.overview.coverage.handler(({ input, context: { session }, signal }) =>
    followCoverage(session.workspace, { ...input, suggest: suggestionsFor, signal }),
  ),
  otherDatabases: handle.overview.otherDatabases.handler(({ context }) =>
    otherDatabases(context.session.workspace.redis),
  ),
  metrics: handle.overview.metrics.handler(({ context, signal }) =>
    metricsOf(context.session.workspace).follow(signal),
  ),
  survey: handle.overview.survey.handler(({ context, signal }) => surveyOf(context.session.workspace).follow(signal)),
  startSurvey: handle.overview.startSurvey.handler(({ input, context }) => {
    surveyOf(context.session.workspace).start(input.all);
  }),
  cancelSurvey: handle.overview.cancelSurvey.handler(({ context }) => surveyOf(context.session.workspace).cancel()),
};
