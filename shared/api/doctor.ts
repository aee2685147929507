export const doctorContract = {};
