import { benchmark } from './harness.ts';
import { measureWindow, WITH_EVENTS } from './window-under-load.ts';

async function openActivity(page) {
  await page.getByRole('button', { name: 'Activity' }).click();
  await page.getByText('Waiting for something to change').waitFor();
}

async function startProfiler(page) {
  await openActivity(page);
  await page.getByRole('tab', { name: 'Profiler' }).click();
  await page.getByLabel('How long to profile').selectOption('300');
  await page.getByRole('button', { name: 'Start profiling' }).click();
}

const measuring = (prepare) => async (world) => {
  const page = await measureWindow(world, { prepare, command: (n) => ['hset', `cart:${n % 50_000}`, 'items', n] });
  if (await page.getByText(/^(Gap of|Not hearing|Stopped early)/).count()) throw new Error('Keyrow fell behind.');
};

benchmark('Live events in a browser, at 20,000 a second', measuring(openActivity), WITH_EVENTS);
benchmark('The same with the profiler running', measuring(startProfiler), WITH_EVENTS);
