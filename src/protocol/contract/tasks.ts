import * as z from 'zod';
import type { TaskSettings } from '../config.ts';
import type { MergePlan, MergeResult } from '../merge.ts';
import type { Pane } from '../pane.ts';
import { type Enforced, SANDBOX_KINDS, type SandboxKind, type Task } from '../task.ts';
import { AGENTS, ANYONE, userOnly } from './access.ts';
import { mergeOptions, type Removed } from './checkouts.ts';
import { absolutePath, callerEnv, colorScheme, procedure, size, word } from './common.ts';

/** A prompt is an argument of a process, and the system limits those. */
const prompt = word.refine(
  (text) => new TextEncoder().encode(text).length <= 100_000,
  "A task's prompt is limited to 100 KB.",
);

/** A task's id, or its title or its branch in any letter case. `WORKSPACE/NAME` settles a clash. */
const task = z.string().min(1);

const sandbox = z.enum(SANDBOX_KINDS, { error: `The kinds of sandbox are ${SANDBOX_KINDS.join(', ')}.` });

const newTask = {
  /** A directory of the project. */
  path: absolutePath,
  title: word.trim().min(1, 'The title is empty.').max(200, 'A title is limited to 200 characters.'),
  /** By default, the title. */
  prompt: prompt.optional(),
  /** With neither this nor `args`, the configured agent. */
  agent: z.string().optional(),
  model: word.optional(),
  /** The command. With `agent`, extra flags. */
  args: z.array(word).default([]),
  sandbox: sandbox.optional(),
  branch: word.optional(),
  base: word.optional(),
  /** It is kept in memory alone, so after a restart of the server the login environment is used. */
  env: callerEnv,
};
export type NewTask = z.output<z.ZodObject<typeof newTask>>;

export interface SandboxStatus {
  kind: SandboxKind;
  isolated: boolean;
  /** What is wrong and how to fix it, or null if it can be used. */
  problem: string | null;
  enforced: Enforced | null;
}

export interface TaskDefaults {
  /** What applies where `config.toml` says nothing. */
  defaults: Required<Omit<TaskSettings, 'allow' | 'variables' | SandboxKind>>;
  /** The name of the project's table under `tasks.projects`, whether or not it has one yet. */
  key: string | null;
}

export const tasks = {
  defaults: procedure<TaskDefaults>(AGENTS)({ path: absolutePath.optional() }),
  /** Oldest first. Without `path`, of every project. Both ask git which tasks are merged. */
  list: procedure<Task[]>(ANYONE)({
    path: absolutePath.optional(),
    /** Only those that `checkouts.list` lacks: in sandboxes, or yet to start. */
    withoutWorktree: z.boolean().default(false),
  }),
  get: procedure<Task>(ANYONE)({ task }),
  /** The latest of those saved to its branch, newest first. Subjects are untrusted text. */
  commits: procedure<{ commit: string; subject: string }[]>(ANYONE)({ task }),
  create: procedure<Task>({ ...AGENTS, needsPosix: 'Tasks and their sandboxes' })(newTask),
  /** For a task in review, or one that failed. Without text, it is simply dispatched again. */
  sendBack: procedure<Task>(AGENTS)({
    task,
    text: prompt.trim().min(1, 'The reply is empty.').optional(),
    env: callerEnv,
  }),
  /** Stops a queued or running task, which then has failed and can be retried. */
  cancel: procedure<Task>(AGENTS)({ task }),
  /** What `merge` would take, of what has been saved. */
  plan: procedure<MergePlan>(AGENTS)({ task, into: word.optional() }),
  /** As `checkouts.land`, with the check in the task's kind of sandbox. With no commits to merge, it is just done. */
  merge: procedure<MergeResult>(AGENTS)({ task, ...mergeOptions }),
  /** Sends it back to resolve a conflict. */
  handOver: procedure<Task>(AGENTS)({ task, into: word, files: z.array(z.string()) }),
  /** Moves it to the trash. Its branch and its conversations stay. `force` does so even if it runs, or saving fails. */
  remove: procedure<Removed>(userOnly('remove a task'))({ task, force: z.boolean().default(false) }),
  /** A shell in a sandbox of its own. Stopping that pane closes it. */
  open: procedure<Pane>({ ...AGENTS, forUser: ({ mode }) => mode !== 'inspect' && 'take a task over' })({
    task,
    mode: z.enum(['inspect', 'take-over']),
    size: size.optional(),
    scheme: colorScheme.default('dark'),
    env: callerEnv,
  }),
  /** Ends a take-over. If saving fails, so does this, and the task stays held. */
  close: procedure<{ task: Task; notice: string }>(userOnly('end a take-over'))({ task }),
  /** Adds a host to the allow-list of the task's project, at once. */
  allow: procedure(userOnly('allow a host'))({ task, host: z.string() }),
};

export const sandboxes = {
  /** Starts one of each kind, to find out. */
  status: procedure<SandboxStatus[]>(AGENTS)({ path: absolutePath.optional(), env: callerEnv }),
  /** A pane in which the agent signs in, once for all tasks. */
  login: procedure<Pane>({ ...userOnly('sign in'), needsPosix: 'Tasks and their sandboxes' })({
    agent: z.string(),
    args: z.array(z.string()).optional(),
    sandbox: sandbox.optional(),
    path: absolutePath,
    env: callerEnv,
  }),
  logout: procedure(userOnly('sign out'))({ agent: z.string() }),
};
