export const namespace = 'history';

export const messages = {
  title: '변경 이력',
  detail: '이 서버에서 직접 실행한 변경(최신순)',
  runs: '작업',
  columns: { when: '시각', run: '작업', changes: '변경' },
  empty: '아직 변경이 없습니다',
  emptyAdvice: '모든 복구, 복사, 편집이 변경 전후의 값과 함께 여기에 기록되며 되돌릴 수 있습니다.',
  noChanges: '이 작업은 아무것도 바꾸지 않았습니다',
  undo: '되돌리기…',
  undoLast: '마지막 변경 되돌리기…',
  nothingToUndo: '되돌릴 변경이 없습니다.',
  undone: '되돌림',
  undoneNote: '이후 작업에서 이 작업을 되돌렸습니다.',
  undoesNote: '이전 작업을 되돌린 작업입니다.',
  showIt: '보기',
  uncertain_other: '변경 {{count, number}}건을 진행하던 중에 중단되었습니다. 되돌리면 그중 적용된 것만 취소됩니다.',
  copyId: '작업 ID 복사',
};
