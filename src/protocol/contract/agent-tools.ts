// What the MCP tools call. With `mail`, it is all that a pane's credential reaches.

import * as z from 'zod';
import { amount } from '../config.ts';
import type { Hit } from '../conversation.ts';
import type { Grants } from '../group.ts';
import type { Pane } from '../pane.ts';
import { LONGEST_QUERY } from '../search.ts';
import type { Task, TaskCheck } from '../task.ts';
import { TOOLS } from './access.ts';
import { absolutePath, pane, procedure, requestKey, word } from './common.ts';

export interface PaneSummary
  extends Pick<Pane, 'id' | 'name' | 'task' | 'agent' | 'state' | 'reason' | 'cwd' | 'exitCode' | 'killedForMemory'> {
  role: 'main' | 'worker' | null;
}

export interface WorkspaceContext {
  root: string;
  checkout: string | null;
  branch: string | null;
  /** The caller's own pane. */
  you: PaneSummary | null;
  group: { id: string; grants: Grants; paused: boolean } | null;
  panes: PaneSummary[];
}

export type TaskSummary = Pick<
  Task,
  'id' | 'title' | 'branch' | 'agent' | 'status' | 'waiting' | 'error' | 'message' | 'diff' | 'merged' | 'pullRequest'
> & { check: TaskCheck['state'] };

export interface WorkerOutcome {
  /** False if the time ran out first. */
  settled: boolean;
  worker: PaneSummary;
  /** Its last reply, or what it waits for. Untrusted text. */
  reply: string | null;
}

/** For a caller outside any pane, a directory of the workspace. */
const path = absolutePath.optional();

/** An agent's own commands, such as `!` for a shell, would get round its approvals. */
const prompt = word
  .trim()
  .min(1, 'The prompt is empty.')
  .max(100_000, 'A prompt is limited to 100,000 characters.')
  .refine(
    (text) => !/^[\s\p{C}]*[/!$#@]/u.test(text),
    'A prompt may not start with /, !, $, # or @. Start it with a word.',
  );

const startWorker = {
  agent: z.string().min(1),
  prompt: prompt.optional(),
  name: z.string().optional(),
  model: word.optional(),
  branch: word.optional(),
  base: word.optional(),
  memoryMb: amount.optional(),
};
export type WorkerOrder = z.output<z.ZodObject<typeof startWorker>>;

export const agentTools = {
  context: procedure<WorkspaceContext>(TOOLS)({ path }),
  screen: procedure<{ text: string }>(TOOLS)({ path, pane }),
  lastReply: procedure<{ reply: string | null }>(TOOLS)({ path, pane }),
  search: procedure<Hit[]>(TOOLS)({
    path,
    query: z.string().max(LONGEST_QUERY),
    limit: z.int().min(1).max(50).default(10),
  }),
  startWorker: procedure<PaneSummary>(TOOLS)(startWorker),
  /** `waiting` says why it has been queued, and is null if its turn has started. */
  prompt: procedure<{ waiting: string | null }>(TOOLS)({ pane, prompt }),
  /** Until it has done all that it was prompted with, is blocked, or has exited. */
  wait: procedure<WorkerOutcome>(TOOLS)({ pane, seconds: z.number().min(0).max(86_400) }),
  stopWorker: procedure(TOOLS)({ pane }),
  /** Those of the workspace. From a sandbox, only the caller's own. */
  tasks: procedure<TaskSummary[]>(TOOLS)({ path }),
  queueTask: procedure<TaskSummary>(TOOLS)({
    prompt,
    agent: z.string().min(1).optional(),
    model: word.optional(),
    after: z.array(z.string()).max(100).default([]),
    key: requestKey,
  }),
  /** Runs the project's check, by default for the caller's own task. Null if the time ran out first; the check then goes on. */
  checkTask: procedure<TaskCheck | null>(TOOLS)({
    task: z.string().min(1).optional(),
    seconds: z.number().min(0).max(86_400),
  }),
  /** When the caller's turn ends, its conversation goes on in that branch's checkout, or with null where it came from. */
  move: procedure<{ path: string }>(TOOLS)({
    branch: word.nullable(),
    base: word.optional(),
    prompt: prompt.optional(),
  }),
};
