import type { Cgroup } from '../platform/cgroups/create.ts';
import type { Limits } from '../platform/cgroups/limits.ts';
import type { ColorScheme } from '../protocol/colors.ts';
import type { Size } from '../protocol/pane.ts';
import type { PaneSandbox } from '../protocol/task.ts';
import { PANE_NAMES } from './names.ts';

export const DEFAULT_SIZE: Size = { cols: 120, rows: 40 };

/** Whom a pane belongs to. */
export interface PaneOwner {
  /** A pane belongs to a workspace or to an assistant, never to both. */
  workspace: string | null;
  assistant?: string | undefined;
  /** The task that started it on this host. That task tells how it ended, and starts it again. */
  task?: string | undefined;
}

/** The limits that a pane's processes run under. */
export interface Confinement {
  limits: Limits;
  /** On the host. A sandbox has its own. */
  cgroup?: Cgroup | undefined;
}

/** Where a pane's program runs. With none of the options, that is straight on this host. */
export interface PanePlace {
  cwd: string;
  confinement?: Confinement | undefined;
  sandbox?: PaneSandbox | undefined;
  plainHost?: string | undefined;
  /** For a program that runs elsewhere: a script that connects to it again, which exists for as long as that can. */
  rejoin?: string | undefined;
}

/** What is stored of a pane. Its size and screen are in its journal, and what a feature knows of it is a `PaneNote`. */
export interface PaneRecord extends PaneOwner, PanePlace {
  id: string;
  name: string;
  /** Whether the user chose its name. */
  named: boolean;
  /** What Paddock runs it for, if that is no task's job. It is its label until the user names it. */
  purpose?: string | undefined;
  /** 0 until the program has started. */
  pid: number;
  command: string[];
  /** What runs in the foreground: an agent that a shell will follow, the user's shell, or a plain command. */
  job: 'agent' | 'shell' | 'command';
  /** The shell that takes its agent's place. */
  followedBy?: string[] | undefined;
  /** The agent that it was started with, and the adapter's non-secret variables, which say where that keeps its files. */
  launched: {
    agent: string;
    adapter: string;
    variables: Record<string, string>;
    /** The user's own, from their settings and this launch. */
    flags: string[];
    model: string | undefined;
    reporting: boolean;
    /** If the launch chose it. */
    conversation?: string | undefined;
    /** Whether that conversation had been saved before. */
    resumed?: boolean | undefined;
    /** The conversation that it began as a copy of. */
    forkOf?: string | undefined;
    /** A first prompt that could not go among its flags, until that is queued. */
    heldPrompt?: string | undefined;
  } | null;
  title: string;
  scheme: ColorScheme;
  sizePinned: boolean;
  private: boolean;
  createdAt: string;
  exitCode: number | null;
  /** It ended with the machine, and can be started again. */
  restorable: boolean;
  paused?: boolean;
  /** Its processes have been ended, or are about to be, and it has not exited: its program is to be started again. */
  asleep?: boolean;
  killedForMemory?: boolean | undefined;
  /** The hash of its credential. */
  credential?: string;
  /** Set before its processes are signalled, so that another server finishes the job. */
  stopping: boolean;
}

/** Whether something other than the user starts it again, and tells how it ended. */
export const isManaged = ({ sandbox, task }: PaneRecord): boolean => sandbox !== undefined || task !== undefined;

/** As 0.1.0 stored it, with its limits among what its group knew of it. */
export type Version1 = Omit<PaneRecord, 'named'> & { member?: Confinement };

export function upgraded(record: PaneRecord | Version1): PaneRecord {
  if ('named' in record) return record;
  const { name, member } = record;
  const confinement = member && { limits: member.limits, cgroup: member.cgroup };
  return { ...record, named: !PANE_NAMES.includes(name.replace(/\d+$/, '')), confinement };
}

/** A private pane's title and arguments are as private as its output. */
export function forDisk(record: PaneRecord): PaneRecord {
  if (!record.private) return record;
  const { command, launched } = record;
  const withoutFlags = launched && { ...launched, flags: [], heldPrompt: undefined };
  return { ...record, title: '', command: command.slice(0, 1), launched: withoutFlags };
}
