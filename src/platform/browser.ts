import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { findProgram } from './programs.ts';

const darwin = process.platform === 'darwin';

const LINK_TYPE = 'x-scheme-handler/paddock';

/** Browsers that can show a page in a window without tabs or an address bar. */
const APP_BROWSERS = darwin
  ? ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser'].map(
      (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
    )
  : ['google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge', 'brave-browser'];

/** Returns why it could not, or null. */
export function openInBrowser(
  url: string,
  { app, env = process.env }: { app?: boolean; env?: NodeJS.ProcessEnv },
): string | null {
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

const linkHandler = () =>
  join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'applications', 'paddock.desktop');

export const unregisterLinks = (): void => rmSync(linkHandler(), { force: true });

/** Makes the desktop give `paddock://` links to a command. Gives the file that says so. */
export function registerLinks(command: string[]): string {
  if (darwin) throw new Error('On macOS only an application can take links. Give a link to `paddock open` yourself.');
  const file = linkHandler();
  const words = command.map(
    (word) =>
      `"${word
        .replace(/["`$\\]/g, '\\$&')
        .replaceAll('\\', '\\\\')
        .replaceAll('%', '%%')}"`,
  );
  const fields = [
    'Type=Application',
    'Name=Paddock',
    'NoDisplay=true',
    `MimeType=${LINK_TYPE};`,
    `Exec=${words.join(' ')} -- %u`,
  ];
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `[Desktop Entry]\n${fields.join('\n')}\n`);
  execFileSync('xdg-mime', ['default', basename(file), LINK_TYPE], { stdio: 'ignore' });
  return file;
}
