import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

export interface Paths {
  config: string;
  /** The folder that holds the rest, but for `data`. Only its owner may enter it. */
  state: string;
  socket: string;
  /** Takes panes' credentials alone. It has a folder of its own, which a sandbox can be given. */
  toolSocket: string;
  lock: string;
  log: string;
  database: string;
  builds: string;
  panes: string;
  integrations: string;
  index: string;
  pins: string;
  looks: string;
  scratch: string;
  temporary: string;
  hosts: string;
  /** A link to the SSH agent of the user's newest login. */
  sshAgent: string;
  /** What the terminal workspace keeps between openings. */
  tui: string;
  /** For checkouts and the trash, which hold the user's own work, and so are not in `state`. */
  data: string;
  /** Under `data`. Sandboxes write here. */
  tasks: string;
  worktrees: string;
  trash: string;
}

function xdg(variable: string, fallback: string): string {
  const base = process.env[variable];
  return join(base && isAbsolute(base) ? base : join(homedir(), fallback), 'paddock');
}

export function instancePaths(): Paths {
  const home = process.env.PADDOCK_HOME && resolve(process.env.PADDOCK_HOME);
  // The socket is not under XDG_RUNTIME_DIR, which disappears at logout while the panes live on.
  const state = home ? join(home, 'state') : xdg('XDG_STATE_HOME', '.local/state');
  const data = home || xdg('XDG_DATA_HOME', '.local/share');
  return {
    config: join(home || xdg('XDG_CONFIG_HOME', '.config'), 'config.toml'),
    state,
    socket: join(state, 'server.sock'),
    toolSocket: join(state, 'tools', 'socket'),
    lock: join(state, 'lock'),
    log: join(state, 'server.log'),
    database: join(state, 'paddock.db'),
    builds: join(state, 'builds'),
    panes: join(state, 'panes'),
    integrations: join(state, 'integrations'),
    index: join(state, 'history.db'),
    pins: join(state, 'pins'),
    looks: join(state, 'looks'),
    scratch: join(state, 'scratch'),
    temporary: join(state, 'tmp'),
    hosts: join(state, 'hosts'),
    sshAgent: join(state, 'ssh-agent'),
    tui: join(state, 'tui.json'),
    data,
    tasks: join(data, 'tasks'),
    worktrees: join(data, 'worktrees'),
    trash: join(data, 'trash'),
  };
}

/** The home folder of a program that runs with this environment. */
export const homeIn = (env: { HOME?: string | undefined }): string => env.HOME || homedir();

export const expandHome = (path: string): string =>
  path.replace(sep === '/' ? /^~(?=$|\/)/ : /^~(?=$|[\\/])/, () => homedir());

/** Whether a path is that folder or lies under it. Both must be absolute and normal. */
export const isWithin = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** Gives a test of whether a directory is in one of these folders, which remembers its answers. */
export function inAnyOf(folders: string[]): (directory: string) => boolean {
  const verdicts = new Map<string, boolean>();
  return (directory) => {
    const verdict = verdicts.get(directory) ?? folders.some((folder) => isWithin(folder, directory));
    verdicts.set(directory, verdict);
    return verdict;
  };
}

/** What a removed task's folder is called in its entry of the trash. */
export const TRASHED_TASK = 'task';

/** Whether a real path is among a task's files, which may hold traps for any program that the host ran there. */
export function isTaskFile(path: string): boolean {
  const { tasks, trash } = instancePaths();
  if (existsSync(tasks) && isWithin(realpathSync.native(tasks), path)) return true;
  if (!existsSync(trash)) return false;
  const [entry, part] = relative(realpathSync.native(trash), path).split(sep);
  return entry !== '..' && part === TRASHED_TASK;
}

export const TASK_FILES_REFUSAL =
  "That is among a task's files, where Paddock runs nothing outside a sandbox. `paddock task open` gives a shell there.";

/** Also a link that leads nowhere. */
export const isThere = (path: string): boolean =>
  existsSync(`${dirname(path)}/`) && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
