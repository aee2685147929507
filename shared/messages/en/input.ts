/** Whole sentences about what the user typed, which are shown without the path of the value. */
export const input = {
  expiryTooFarAway: 'That expiry is too far away.',
  expiryTooSoon: 'That expiry is too soon.',
  tooManyAtOnce: 'At most 200 can be written at once.',
  badStep: 'The step must be a number, such as 5, -1 or 0.25.',
  badSeparator: 'A separator cannot be empty or hold digits.',
  badScore: 'A score is a number, inf or -inf.',
  scoreOutOfRange: 'That is beyond the range of a score.',
  badEntryId: 'An entry id looks like 1767225600000-0.',
} as const;
