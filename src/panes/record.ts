import type { Cgroup } from '../platform/cgroups/create.ts';
import type { Limits } from '../platform/cgroups/limits.ts';
import type { ColorScheme } from '../protocol/colors.ts';
import type { Size } from '../protocol/pane.ts';
import type { PaneSandbox } from '../protocol/task.ts';

export const DEFAULT_SIZE: Size = { cols: 120, rows: 40 };

/** `ended` is a program that ended unasked, a moment ago, as programs do when the machine shuts down. */
type Life = 'running' | 'ended' | 'left';

/** The agent that runs in a pane, or did last. */
export interface LastAgent {
  id: string;
  state: Life;
  since: number;
  cwd: string;
  flags: string[];
  model?: string | undefined;
  variables: Record<string, string>;
  /** The agent's own ids, for its conversation now and for the one that it began with. */
  conversation: string | null;
  first: string | null;
  /** The conversation that `first` is a copy of. */
  forkOf?: string | undefined;
}

/** What it would take to bring a pane back. */
export interface Trail {
  state: Life;
  /** Where its shell was last seen. */
  directory?: string;
  agent?: LastAgent | undefined;
}

/** A pane's place in its group's budget. */
export interface Membership {
  limits: Limits;
  /** The id of the pane that started it, or null for the user. */
  startedBy: string | null;
  /** Whether it was started with a prompt. */
  briefed: boolean;
  /** Of a member on the host. */
  cgroup?: Cgroup | undefined;
}

/** An agent's wish to go on in another checkout, once its turn has ended. */
export interface Move {
  to: string;
  /** The set-up of a checkout that was made for it. */
  setup: string | undefined;
  prompt: string | undefined;
  /** Set once the agent is being ended for it. */
  leaving?: LastAgent;
}

/** What is stored of a pane. Its size and screen are in its journal. */
export interface PaneRecord {
  id: string;
  name: string;
  /** 0 until the program has started. */
  pid: number;
  cwd: string;
  /** A pane belongs to a workspace or to an assistant, never to both. */
  workspace: string | null;
  assistant?: string | undefined;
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
    /** The conversation that it began as a copy of. */
    forkOf?: string | undefined;
    /** A first prompt that could not go among its flags, until that is queued. */
    heldPrompt?: string | undefined;
  } | null;
  title: string;
  scheme: ColorScheme;
  sizePinned: boolean;
  private: boolean;
  muted: boolean;
  createdAt: string;
  exitCode: number | null;
  trail: Trail;
  restorable: boolean;
  sandbox?: PaneSandbox | undefined;
  plainHost?: string | undefined;
  /** For a program that runs elsewhere: a script that connects to it again, which exists for as long as that can. */
  rejoin?: string | undefined;
  /** Why that place went, if it did so before the program had ended. */
  lost?: string | undefined;
  member?: Membership | undefined;
  /** How its task ended, or that its agent died, until the user has seen that. */
  outcome?: { kind: 'done' | 'failed'; text: string; at: string } | undefined;
  paused?: boolean;
  killedForMemory?: boolean | undefined;
  move?: Move | undefined;
  /** Where its agent was before it moved. */
  movedFrom?: string | undefined;
  /** The hash of its credential. */
  credential?: string;
  /** Set before its processes are signalled, so that another server finishes the job. */
  stopping: boolean;
}

/** A private pane's title and arguments are as private as its output. */
export function forDisk(record: PaneRecord): PaneRecord {
  if (!record.private) return record;
  const { command, launched, trail } = record;
  const withoutFlags = launched && { ...launched, flags: [], heldPrompt: undefined };
  return {
    ...record,
    title: '',
    command: command.slice(0, 1),
    launched: withoutFlags,
    trail: { ...trail, agent: undefined },
  };
}
