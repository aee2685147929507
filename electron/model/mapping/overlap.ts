import type { Template } from './template.ts';

/** One byte of fixed text, or an id: one or more bytes of its alphabet. */
type Step = string | RegExp;

const ALL_BYTES = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte));

const stepsOf = ({ texts, placeholders }: Template): Step[] =>
  texts.flatMap((text, index) => [...text, ...(placeholders[index] ? [placeholders[index].spelling.alphabet] : [])]);

const accepts = (step: Step, byte: string) => (typeof step === 'string' ? step === byte : step.test(byte));

/** Whether some text fits both templates: walks the two at once, a byte at a time, looking for a common end. */
export function canCoincide(a: Template, b: Template): boolean {
  const [left, right] = [stepsOf(a), stepsOf(b)];
  const seen = new Set<string>();
  const reachesEnd = (i: number, j: number): boolean => {
    const [x, y] = [left[i], right[j]];
    if (x === undefined || y === undefined) return x === y;
    if (seen.has(`${i},${j}`)) return false;
    seen.add(`${i},${j}`);
    if (!ALL_BYTES.some((byte) => accepts(x, byte) && accepts(y, byte))) return false;
    return (
      reachesEnd(i + 1, j + 1) ||
      (typeof x !== 'string' && reachesEnd(i, j + 1)) ||
      (typeof y !== 'string' && reachesEnd(i + 1, j))
    );
  };
  return reachesEnd(0, 0);
}
