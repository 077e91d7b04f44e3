// What differs between systems and is only data. Code that differs is in `linux/`, `darwin/` and `windows/`.

export interface System {
  /** For the scripts that Paddock itself writes, in preference to /bin/sh. */
  scriptShells: string[];
  /** For the user's own shell. */
  shellFlags: string[];
  /** Whether a pty holds enough output that a late reader does not slow the program. */
  ptyBuffersOutput: boolean;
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
  scriptShells: [],
  shellFlags: [],
  ptyBuffersOutput: true,
  memoryFolder: '/dev/shm',
  threadsHavePriorities: true,
  watchesMiss: false,
  // The system's limit is shared with the user's editor.
  mostWatchedFolders: 20_000,
  strippedVariables: null,
  locale: null,
};

const DARWIN: System = {
  // Its /bin/sh is bash 3.2, whose scripts never hear that a job has stopped.
  scriptShells: ['/bin/dash'],
  // Every terminal there starts a login shell, and users' profiles count on that.
  shellFlags: ['-l'],
  ptyBuffersOutput: false,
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

export const systemOf = (platform: NodeJS.Platform): System => (platform === 'darwin' ? DARWIN : LINUX);

export const SYSTEM = systemOf(process.platform);
