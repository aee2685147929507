export const input = {
  expiryTooFarAway: '만료 시각이 너무 멉니다.',
  expiryTooSoon: '만료 시각이 너무 가깝습니다.',
  tooManyAtOnce: '한 번에 200개까지 쓸 수 있습니다.',
  badStep: '증감값은 5, -1, 0.25 같은 숫자여야 합니다.',
  badSeparator: '구분자는 비어 있거나 숫자를 포함할 수 없습니다.',
  badScore: '점수는 숫자, inf 또는 -inf여야 합니다.',
  scoreOutOfRange: '점수의 범위를 벗어났습니다.',
  badEntryId: '엔트리 ID는 1767225600000-0 같은 형식입니다.',
};
