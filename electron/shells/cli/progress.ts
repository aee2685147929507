import { SingleBar } from 'cli-progress';
import { inert } from './output.ts';

/** Runs `work` with a progress bar on standard error, if that is a terminal. The bar is gone afterwards. */
export async function withProgress<Result>(
  label: string,
  work: (report: (fraction: number) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work(() => {});
  const bar = new SingleBar({
    format: '{label} {bar} {percentage}%',
    barCompleteChar: '█',
    barIncompleteChar: '░',
    barsize: 30,
    clearOnComplete: true,
    linewrap: true,
    gracefulExit: false,
  });
  bar.start(1000, 0, { label: inert(label) });
  try {
    return await work((fraction) => bar.update(Math.floor(fraction * 1000)));
  } finally {
    bar.stop();
  }
}
