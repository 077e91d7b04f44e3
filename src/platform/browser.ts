import { spawn } from 'node:child_process';
import { findProgram } from './programs.ts';

const darwin = process.platform === 'darwin';

/** Browsers that can show a page in a window without tabs or an address bar. */
const APP_BROWSERS = darwin
  ? ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser'].map(
      (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
    )
  : ['google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge', 'brave-browser'];

/** Returns why it could not, or null. */
export function openInBrowser(url: string, { app }: { app?: boolean }): string | null {
  const { env } = process;
  const names = app ? APP_BROWSERS : [env.BROWSER || (darwin ? 'open' : 'xdg-open')];
  const program = names.map((name) => findProgram(name, env)).find(Boolean);
  if (!program) return `None of these was found: ${names.join(', ')}.`;
  // Without a display, xdg-open would spend the link on a text browser that nobody sees.
  if (!darwin && !env.DISPLAY && !env.WAYLAND_DISPLAY && !env.BROWSER)
    return 'There is no display to open a browser on.';
  const { PADDOCK_PANE, ...outsideAnyPane } = env;
  spawn(program, [app ? `--app=${url}` : url], { env: outsideAnyPane, detached: true, stdio: 'ignore' }).unref();
  return null;
}
