export const codecs = {} as const;
