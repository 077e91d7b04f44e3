// What panes need of a system's terminals.

import type { Paths } from '../platform/paths.ts';
import type { Environment } from '../platform/programs.ts';
import type { Size } from '../protocol/pane.ts';
import type { Confinement } from './record.ts';

/** The server's end of a terminal. Input waits here, in order, for as long as the program is slow to read it. */
export interface Terminal {
  onReadable: () => void;
  /** Whether output wakes the server. */
  watching: boolean;
  /** Bytes of input that the system has not taken yet. */
  readonly backlog: number;
  /** The process group of the job that has the terminal, or 0. */
  readonly foreground: number;
  /** Reads to an address. Gives the count of bytes, 0 when there are none yet, or `CLOSED`. */
  read(address: number, length: number): number;
  write(bytes: Uint8Array): void;
  /** Resolves once no input is waiting. */
  drained(): Promise<void>;
  /** Forgets waiting input, whose reader has gone. */
  discardInput(): void;
  resize(size: Size): void;
  close(): void;
}

export interface Program {
  command: string[];
  cwd: string;
  /** For a command that finds its own way to `cwd`. */
  startsIn?: string;
  env: Environment;
  /** The shell that takes over when `command` ends, with its flags. Without one, the pane ends. */
  fallback?: string[];
  /** A line for `sh` that runs first. If it fails, the user is asked whether to go on. */
  setup?: string | undefined;
  confinement?: Confinement | undefined;
}

/** A program's command with more added to it. */
export interface Enriched extends Pick<Program, 'command' | 'env'> {
  /** What to run instead, once, if it ends with this code after it has been heard from. */
  restart?: { exitCode: number; command: string[] } | undefined;
}

export interface Start {
  program: Program;
  /** With a file that it may be kept in. */
  enriched: (Enriched & { file: string }) | undefined;
  size: Size;
  /** Where the wrapper writes how the program ended. */
  endingFile: string;
}

/** A pane's first process. */
export interface Wrapper {
  pid?: number | undefined;
  on(event: 'exit', listener: (code: number | null, signal: NodeJS.Signals | null) => void): unknown;
}

export interface Terminals {
  readonly keeperPid: number | null;
  /** Whether the instance's lock is still the file that this server holds. */
  readonly holdsLock: boolean;
  /** For a lock that was deleted. False if another server has taken the instance meanwhile. */
  lockAgain(): boolean;
  /** Those that an earlier server left running, by pane id. `leader` is the wrapper's pid. Call once. */
  inherited(): Map<string, { pty: Terminal; leader: number }>;
  open(pane: string): { pty: Terminal; start(start: Start): Wrapper };
  /** Call when a pane's terminal has been closed. */
  drop(pane: string): void;
  /** From now on, another server follows this one when it exits. */
  takeOver(): void;
  /** From now on, none does. */
  end(): void;
}

/** `held` lists the panes whose terminals this process was started with. */
export type OpenTerminals = (paths: Paths, held: string[], report: (problem: string | null) => void) => Terminals;

export const { openTerminals }: { openTerminals: OpenTerminals } = await (process.platform === 'win32'
  ? import('./windows/terminals.ts')
  : import('./posix-terminals.ts'));
