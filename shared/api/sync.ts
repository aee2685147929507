export const syncContract = {};
