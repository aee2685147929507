export const suggestContract = {};
