// What differs between systems and is only data. Code that differs is in `linux/`, `darwin/` and `windows/`.

import { PaddockError } from '../protocol/errors.ts';

export interface System {
  /** Whether it has sh, signals, process groups, symbolic links and Unix sockets. */
  posix: boolean;
  /** What asks a process to end, besides the loss of its terminal. */
  partingSignals: NodeJS.Signals[];
  /** For the scripts that Paddock itself writes, in preference to /bin/sh. */
  scriptShells: string[];
  /** For the user's own shell. */
  shellFlags: string[];
  /** Whether a pty holds enough output that a late reader does not slow the program. */
  ptyBuffersOutput: boolean;
  /** The most bytes that one read of a pty brings. */
  largestPtyRead: number;
  /** A folder whose files outlive a process and never reach a disk. */
  memoryFolder: string | null;
  /** Whether lowering a thread's priority leaves the rest of its process alone. */
  threadsHavePriorities: boolean;
  /** Whether `fs.watch` can miss a change. */
  watchesMiss: boolean;
  mostWatchedFolders: number;
  /** Variables that the system takes out of a shell's environment. */
  strippedVariables: RegExp | null;
  /** For a pane whose environment names none. */
  locale: string | null;
}

const LINUX: System = {
  posix: true,
  partingSignals: ['SIGHUP', 'SIGTERM', 'SIGCONT'],
  scriptShells: [],
  shellFlags: [],
  ptyBuffersOutput: true,
  largestPtyRead: 4095,
  memoryFolder: '/dev/shm',
  threadsHavePriorities: true,
  watchesMiss: false,
  // The system's limit is shared with the user's editor.
  mostWatchedFolders: 20_000,
  strippedVariables: null,
  locale: null,
};

const DARWIN: System = {
  ...LINUX,
  // Its /bin/sh is bash 3.2, whose scripts never hear that a job has stopped.
  scriptShells: ['/bin/dash'],
  // Every terminal there starts a login shell, and users' profiles count on that.
  shellFlags: ['-l'],
  ptyBuffersOutput: false,
  largestPtyRead: 1024,
  memoryFolder: null,
  threadsHavePriorities: false,
  // A process has one stream of events, which starts again from the present whenever a watch comes or goes.
  watchesMiss: true,
  // That stream fails altogether past 4,096 folders.
  mostWatchedFolders: 2000,
  strippedVariables: /^(DYLD_|LD_LIBRARY_PATH$)/,
  // There it is the terminal that sets one, and neither launchd nor a profile.
  locale: 'en_US.UTF-8',
};

const WINDOWS: System = {
  ...LINUX,
  posix: false,
  // Every signal kills at once.
  partingSignals: [],
  ptyBuffersOutput: false,
  memoryFolder: null,
  threadsHavePriorities: false,
  // A folder cannot be renamed while one under it is watched.
  mostWatchedFolders: 0,
};

export const systemOf = (platform: NodeJS.Platform): System =>
  platform === 'win32' ? WINDOWS : platform === 'darwin' ? DARWIN : LINUX;

export const SYSTEM = systemOf(process.platform);

export const needsWsl = (feature: string): string => `${feature} cannot work on Windows. Run Paddock in WSL for that.`;

export function assertPosix(feature: string, { posix } = SYSTEM): void {
  if (!posix) throw new PaddockError('refused', needsWsl(feature));
}
