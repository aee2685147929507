import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { findChromium } from '../e2e/support/chromium.ts';
import { built } from '../electron/testing/shared-by-run.ts';

const TIMEOUT_MS = 600_000;

/** Makes the backend print, on a signal, its longest pause since the last one and its memory in MB. */
const PROBE = `import { monitorEventLoopDelay } from 'node:perf_hooks';
  const delay = monitorEventLoopDelay({ resolution: 1 }); delay.enable(); let n = 0;
  process.on('SIGUSR2', () => {
    const pause = delay.max / 1e6; gc(); const { heapUsed, rss } = process.memoryUsage();
    const peak = process.resourceUsage().maxRSS / 1024;
    console.log('probe', ++n, JSON.stringify({ pause, heap: heapUsed / 2 ** 20, resident: rss / 2 ** 20, peak }));
    setTimeout(() => delay.reset(), 20);
  });`;

export async function newPage(world) {
  // Playwright cannot be bundled.
  const { chromium } = createRequire(resolve('package.json'))('@playwright/test');
  const args = ['--disable-gpu', '--js-flags=--expose-gc', '--enable-precise-memory-info'];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  world.onClose(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  page.setDefaultTimeout(TIMEOUT_MS);
  return page;
}

/** Opens a workspace file in the browser shell. */
export async function openWindow(world, config: string) {
  await built('renderer');
  const NODE_OPTIONS = `--expose-gc --import data:text/javascript;base64,${btoa(PROBE)}`;
  const keyrow = await world.startKeyrow(['web', '--config', config], { NODE_OPTIONS });
  const page = await newPage(world);
  await page.goto((await keyrow.printed(/http:\S+(?=\s)/))[0]);
  let probes = 0;
  return {
    page,
    async probe() {
      keyrow.child.kill('SIGUSR2');
      return JSON.parse((await keyrow.printed(new RegExp(`probe ${++probes} (.+)\\n`)))[1]);
    },
    close: () => Promise.all([page.close(), keyrow.stop()]),
  };
}

/** Gives a function that tells the page's longest task since it was last asked, in ms: 0 if none took 50. */
export async function watchTasks(page) {
  await page.evaluate(`tasks = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration)))
      .observe({ type: 'longtask' })`);
  return (): Promise<number> => page.evaluate('Math.max(0, ...tasks.splice(0))');
}

/** Milliseconds, by the page's own clock, from a click to the frame after `selector` first matches, with `text` in it. */
export const timeClick = (target, selector: string, text = ''): Promise<number> =>
  target.evaluate(
    (element, [wanted, within]) =>
      new Promise((done) => {
        const start = performance.now();
        const look = () =>
          document.querySelector(wanted)?.textContent.includes(within)
            ? setTimeout(() => done(performance.now() - start))
            : requestAnimationFrame(look);
        element.click();
        requestAnimationFrame(look);
      }),
    [selector, text],
  );
