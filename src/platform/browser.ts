import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { hasCode, PaddockError } from '../protocol/errors.ts';
import { linkApplet } from './darwin/links.ts';
import { findProgram } from './programs.ts';
import { assertPosix } from './system.ts';

const LINK_TYPE = 'x-scheme-handler/paddock';

const under = (variable: string, path: string) => `${process.env[variable]}\\${path}`;

/** `apps` can show a page in a window without tabs or an address bar. */
function browsersOn(platform: NodeJS.Platform): { opener: string[]; apps: string[] } {
  if (platform === 'win32')
    return {
      opener: ['rundll32', 'url.dll,FileProtocolHandler'],
      apps: [
        under('ProgramFiles', 'Google\\Chrome\\Application\\chrome.exe'),
        under('ProgramFiles(x86)', 'Microsoft\\Edge\\Application\\msedge.exe'),
      ],
    };
  if (platform === 'darwin')
    return {
      opener: ['open'],
      apps: ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser'].map(
        (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
      ),
    };
  return {
    opener: ['xdg-open'],
    apps: ['google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge', 'brave-browser'],
  };
}

/** Returns why it could not, or null. */
export function openInBrowser(
  url: string,
  { app, env = process.env }: { app?: boolean; env?: NodeJS.ProcessEnv },
): string | null {
  const { platform } = process;
  const { opener, apps } = browsersOn(platform);
  const [usual = '', ...flags] = env.BROWSER ? [env.BROWSER] : opener;
  const names = app ? apps : [usual];
  const program = names.map((name) => findProgram(name, env)).find(Boolean);
  if (!program) return `None of these was found: ${names.join(', ')}.`;
  // Without a display, xdg-open would spend the link on a text browser that nobody sees.
  if (platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY && !env.BROWSER)
    return 'There is no display to open a browser on.';
  const { PADDOCK_PANE, ...outsideAnyPane } = env;
  const args = app ? [`--app=${url}`] : [...flags, url];
  spawn(program, args, { env: outsideAnyPane, detached: true, stdio: 'ignore' }).unref();
  return null;
}

const desktopEntry = () =>
  join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'applications', 'paddock.desktop');

export function unregisterLinks(): void {
  const handler = process.platform === 'darwin' ? linkApplet([], homedir()).path : desktopEntry();
  rmSync(handler, { force: true, recursive: true });
}

function run([program = '', ...args]: string[]): void {
  const { status, stderr, error } = spawnSync(program, args, { encoding: 'utf8' });
  if (status === 0) return;
  const cause = hasCode(error, 'ENOENT') ? 'is not installed' : `failed: ${error?.message ?? stderr.trim()}`;
  throw new PaddockError('refused', `Links were not registered, since ${basename(program)} ${cause}.`);
}

/** Makes the desktop give `paddock://` links to a command. Gives the file that says so. */
export function registerLinks(command: string[]): string {
  assertPosix('Links to tasks');
  return (process.platform === 'darwin' ? withApplet : withDesktopEntry)(command);
}

function withApplet(command: string[]): string {
  const { path, steps } = linkApplet(command, homedir());
  mkdirSync(dirname(path), { recursive: true });
  steps.forEach(run);
  return path;
}

function withDesktopEntry(command: string[]): string {
  const file = desktopEntry();
  // Without a desktop of its own, xdg-open takes quotes for part of the word.
  const words = command.map((word) =>
    /^[\w./@+-]+$/.test(word)
      ? word
      : `"${word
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
  // xdg-mime does not make the folder for its list.
  mkdirSync(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), { recursive: true });
  run(['xdg-mime', 'default', basename(file), LINK_TYPE]);
  return file;
}
