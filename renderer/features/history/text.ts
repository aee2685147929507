import { catalogue } from '../../ui/catalogue.ts';

export const t = catalogue('history', {
  title: 'History',
  detail: 'Changes made by hand on these servers, newest first',
  runs: 'Runs',
  columns: { when: 'When', run: 'Run', changes: 'Changes' },
  empty: 'No changes yet',
  emptyAdvice: 'Every repair, copy and edit is listed here with its before and after, and can be undone.',
  noChanges: 'This run changed nothing',
  undo: 'Undo…',
  undoLast: 'Undo the last change…',
  nothingToUndo: 'There is no change to undo.',
  undone: 'Undone',
  undoneNote: 'A later run took this one back.',
  undoesNote: 'This run took an earlier one back.',
  showIt: 'Show it',
  uncertain_one: 'This run broke off with {{count, number}} change under way. Undo takes it back if it was made.',
  uncertain_other: 'This run broke off with {{count, number}} changes under way. Undo takes back those that were made.',
  copyId: 'Copy the run’s id',
});
