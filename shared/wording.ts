/** A number in English text. The window formats its own numbers in the reader's locale. */
export const count = (number: number): string => number.toLocaleString('en');

export const counted = (number: number, noun: string): string => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
