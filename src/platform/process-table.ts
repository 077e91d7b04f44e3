export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** The pid of its session's leader. */
  session: number;
  /** With `pid`, names one process for good, since pids are reused. */
  started: string;
  /** The same in milliseconds since the epoch, which is not exact. */
  startedAt: number;
  name: string;
  /** On Linux, with that of the children that it has waited for. */
  cpuSeconds: number;
  residentBytes: number;
}

export interface ProcessTable {
  all(): ProcessInfo[];
  one(pid: number): ProcessInfo | undefined;
  arguments(pid: number): string[];
  hasChildren(pid: number): boolean;
  /** Whether it has a CPU or waits for one. */
  isRunnable(pid: number): boolean;
  /** Those of a process and its children. */
  openFiles(pid: number): string[];
  /** Empty if it cannot be told. */
  cwd(pid: number): string;
  /** A variable of the environment that a process started with. */
  variable(pid: number, name: string): string | undefined;
  /** All of that environment, or null if it cannot be told. */
  environment(pid: number): Record<string, string> | null;
}
