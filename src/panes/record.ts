import type { ColorScheme } from '../protocol/colors.ts';
import type { Size } from '../protocol/pane.ts';

export const DEFAULT_SIZE: Size = { cols: 120, rows: 40 };

/** What is stored of a pane. Its size and screen are in its journal. */
export interface PaneRecord {
  id: string;
  name: string;
  /** 0 until the program has started. */
  pid: number;
  cwd: string;
  workspace: string;
  command: string[];
  /** What runs in the foreground: an agent that a shell will follow, the user's shell, or a plain command. */
  job: 'agent' | 'shell' | 'command';
  /** The agent that it was started with, and the adapter's non-secret variables, which say where that keeps its files. */
  launched: {
    agent: string;
    adapter: string;
    variables: Record<string, string>;
    reporting: boolean;
    /** If the launch chose it. */
    conversation?: string;
  } | null;
  title: string;
  scheme: ColorScheme;
  sizePinned: boolean;
  private: boolean;
  muted: boolean;
  createdAt: string;
  exitCode: number | null;
  /** Set before its processes are signalled, so that another server finishes the job. */
  stopping: boolean;
}

/** A private pane's title and arguments are as private as its output. */
export const forDisk = (record: PaneRecord): PaneRecord =>
  record.private ? { ...record, title: '', command: record.command.slice(0, 1) } : record;
