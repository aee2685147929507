const EVERY_MS = 100;

/** Streams a job's progress a few times a second, and returns its result. */
export async function* withProgress<Result>(
  steps: AsyncGenerator<number, Result>,
): AsyncGenerator<{ type: 'progress'; progress: number }, Result> {
  for (let reportedAt = 0; ; ) {
    const step = await steps.next();
    if (step.done) return step.value;
    if (Date.now() - reportedAt < EVERY_MS) continue;
    reportedAt = Date.now();
    yield { type: 'progress', progress: step.value };
  }
}
