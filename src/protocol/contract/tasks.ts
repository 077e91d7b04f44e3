import * as z from 'zod';
import type { ChangedFile, Comment } from '../checkout.ts';
import type { TaskSettings } from '../config.ts';
import type { MergePlan, MergeResult } from '../merge.ts';
import type { Pane } from '../pane.ts';
import type { TaskReport } from '../task.ts';
import { type Enforced, LONGEST_TITLE, SANDBOX_KINDS, type SandboxKind, type Task, USUAL_ATTEMPTS } from '../task.ts';
import type { Access } from './access.ts';
import { AGENTS, ANYONE, userOnly } from './access.ts';
import { mergeOptions, type OpenedLink, pullRequestOptions, type Removed } from './checkouts.ts';
import { absolutePath, attachment, callerEnv, colorScheme, procedure, requestKey, size, word } from './common.ts';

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
  /** By default, the start of the prompt. */
  title: word
    .trim()
    .min(1, 'The title is empty.')
    .max(LONGEST_TITLE, 'A title is limited to 200 characters.')
    .optional(),
  /** By default, the title. */
  prompt: prompt.optional(),
  /** Paths from `attach` that the prompt names. Its sandbox can read them. */
  attachments: z.array(absolutePath).max(100, 'A prompt takes at most 100 files.').default([]),
  /** A GitHub issue's number or address. It gives the title and the start of the prompt, and its pull request closes it. */
  issue: word.optional(),
  /** With neither this nor `args`, the configured agent. */
  agent: z.string().optional(),
  model: word.optional(),
  /** The command. With `agent`, extra flags. */
  args: z.array(word).default([]),
  sandbox: sandbox.optional(),
  branch: word.optional(),
  base: word.optional(),
  /** It starts from its base once these tasks are merged. */
  after: z.array(task).max(100).default([]),
  /** How many times a failure is handed back to it. With 0 it is sent nothing unasked. */
  attempts: z.int().min(0).max(20, 'A failure is handed back at most 20 times.').default(USUAL_ATTEMPTS),
  /** It is merged, unseen, once its check passes. */
  merge: z.boolean().default(false),
  /** False lets its agent act without asking, in an isolated sandbox. */
  approvals: z.boolean().default(true),
  key: requestKey,
  /** It is kept in memory alone, so after a restart of the server the login environment is used. */
  env: callerEnv,
};
export type NewTask = z.output<z.ZodObject<typeof newTask>>;

const CREATES: Access = {
  ...AGENTS,
  forUser: ({ approvals }) => approvals === false && "skip an agent's approvals",
  needsPosix: 'Tasks and their sandboxes',
};

export interface AgentReview {
  /** As they were added to the task's review. */
  comments: Comment[];
  /** What it said besides. Untrusted text. */
  remarks: string | null;
}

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
  /** Saves a file privately for 30 days, for a first prompt to name by its path. */
  attach: procedure<{ path: string }>(userOnly('attach a file'))({ name: z.string().max(255), bytes: attachment }),
  create: procedure<Task>(CREATES)(newTask),
  /** One task for each agent, with the same prompt. A `branch` is how their branches' names start. */
  createAlternatives: procedure<Task[]>(CREATES)({
    ...newTask,
    agents: z
      .array(z.object({ agent: z.string(), model: word.optional() }))
      .min(1)
      .max(20, 'A prompt fans out to at most 20 agents.'),
  }),
  /** It and its alternatives, oldest first, each with the files that it has changed. */
  compare: procedure<(Task & { model: string | null; changes: ChangedFile[] })[]>(ANYONE)({ task }),
  /** Keeps it, and moves its alternatives to the trash. */
  pick: procedure<{ task: Task; removed: Removed[] }>(userOnly('remove a task'))({ task }),
  /** Each of these two runs that line of the project's settings in its checkout, and waits. */
  check: procedure<Task>(AGENTS)({ task, env: callerEnv }),
  setUp: procedure<Task>(AGENTS)({ task, env: callerEnv }),
  /** Starts its dev server, or with `stop` stops it. */
  run: procedure<Task>(AGENTS)({ task, stop: z.boolean().default(false), env: callerEnv }),
  /** Has another agent read its diff. The findings become line comments, which are not sent. */
  reviewBy: procedure<AgentReview>(AGENTS)({ task, agent: z.string(), env: callerEnv }),
  /** Sends its agent what has failed: its check, its conflict, or what its pull request asks for. */
  fix: procedure<Task>(AGENTS)({ task, env: callerEnv }),
  /** The tasks that something has happened to since then, removed ones too, oldest first. */
  report: procedure<TaskReport[]>(ANYONE)({ since: z.iso.datetime() }),
  /** For a task in review, or one that failed. Without text, it is simply dispatched again, or stops waiting. */
  sendBack: procedure<Task>(AGENTS)({
    task,
    text: prompt.trim().min(1, 'The reply is empty.').optional(),
    env: callerEnv,
  }),
  /** Stops a queued or running task, which then has failed and can be retried. One in the merge queue just leaves that. */
  cancel: procedure<Task>(AGENTS)({ task }),
  /** What `merge` would take, of what has been saved. */
  plan: procedure<MergePlan>(AGENTS)({ task, into: word.optional() }),
  /** As `checkouts.land`, with the check in the task's kind of sandbox. With no commits to merge, it is just done. */
  merge: procedure<MergeResult>(AGENTS)({ task, ...mergeOptions }),
  /** Sends it back to resolve a conflict. */
  handOver: procedure<Task>(AGENTS)({ task, into: word, files: z.array(z.string()) }),
  /** Pushes its commits, opens a pull request unless one is open, and follows that. */
  openPullRequest: procedure<OpenedLink>(AGENTS)({ task, ...pullRequestOptions, env: callerEnv }),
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
