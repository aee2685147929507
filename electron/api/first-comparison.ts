import { KeyrowError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/message.ts';
import { viewRecord } from '../pipeline/compare/record-view.ts';
import { handle } from './handle.ts';

export const firstComparisonHandlers = {
  state: handle.firstComparison.state.handler(({ context, signal }) => context.firstComparison.follow(signal)),

  restart: handle.firstComparison.restart.handler(({ input: { depth, settleMs }, context }) => {
    context.firstComparison.start(depth, { anySize: true, settleMs });
  }),

  cancel: handle.firstComparison.cancel.handler(({ context }) => context.firstComparison.cancel()),

  findings: handle.firstComparison.findings.handler(({ input, context }) => context.firstComparison.drift(input.page)),

  record: handle.firstComparison.record.handler(({ input: { mapping, ref }, context, signal }) => {
    const found = context.comparisons.found(mapping);
    if (!found) throw new KeyrowError('invalid', msg('mapping.mappingNotComparedYet', { mapping }));
    return viewRecord(found.bound, ref, signal);
  }),

  keep: handle.firstComparison.keep.handler(({ context }) => context.firstComparison.keep()),
};
