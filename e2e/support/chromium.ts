import { findProgram } from '../../electron/features/demo/servers/programs.ts';

/** The machine's own Chromium or Chrome. Without one, Playwright uses the one that it installs. */
export const findChromium = () => process.env.KEYROW_CHROMIUM ?? findProgram(['google-chrome', 'chromium']);
