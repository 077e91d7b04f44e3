export const SANDBOX_KINDS = ['bwrap', 'docker', 'kubernetes', 'cloudflare', 'host'] as const;
export type SandboxKind = (typeof SANDBOX_KINDS)[number];

/** The kinds that run on another machine. */
export const REMOTE_KINDS = ['kubernetes', 'cloudflare'] as const satisfies SandboxKind[];
export type RemoteKind = (typeof REMOTE_KINDS)[number];

export const LONGEST_TITLE = 200;

/** How many times a failure is handed back to a queued task, unless the user says otherwise. */
export const USUAL_ATTEMPTS = 2;

export const TASK_STATUSES = ['queued', 'running', 'held', 'review', 'done', 'failed'] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

/** What a user can do to a task, as far as that depends on where it is in its life. */
export type TaskAction = 'reply' | 'retry' | 'fix' | 'check' | 'cancel' | 'take-over' | 'close' | 'merge' | 'remove';

/** A line of the project's settings that runs in a task's checkout, in a pane of its own. */
export type JobRole = 'setup' | 'check' | 'run';

export type TerminalMode = 'inspect' | 'take-over';

/** Whether each limit was found in force, from inside a sandbox. */
export interface Enforced {
  memory: boolean;
  pids: boolean;
  /** For a kind that may fail to close a sandbox's network. */
  network?: boolean;
}

/** What a pane in a sandbox is for. */
export interface PaneSandbox {
  kind: SandboxKind;
  role: 'agent' | 'login' | JobRole | TerminalMode;
  task: string | null;
}

export type TaskName = Pick<Task, 'id' | 'title' | 'branch'>;

export interface TaskCheck {
  /** It is `stale` once the files have changed. */
  state: 'none' | 'running' | 'passed' | 'failed' | 'stale';
  /** How many failures have been handed back since the user last sent it anything. */
  attempts: number;
  /** The end of its output. Untrusted text. */
  summary: string | null;
  /** While it runs, unless it waits for its turn, and after a failure. */
  pane: string | null;
}

/** An attended task's first set-up runs in its first pane, and leaves this as `none`. */
export interface TaskSetup {
  state: 'none' | 'running' | 'passed' | 'failed';
  pane: string | null;
  /** The end of its output, after a failure. Untrusted text. */
  summary: string | null;
  /** Files that the project's `copy` names, and that the user's settings keep out of its sandbox. */
  notCopied: string[];
  /** Hosts that its network policy refused to the set-up. Untrusted text. */
  refused: string[];
}

export interface DiffSize {
  files: number;
  added: number;
  removed: number;
}

export interface PullRequest {
  url: string;
  state: 'open' | 'draft' | 'merged' | 'closed';
  checks: 'none' | 'pending' | 'passed' | 'failed';
  review: 'none' | 'required' | 'approved' | 'changes-requested';
}

export interface Task {
  id: string;
  title: string;
  /** At most its start. */
  prompt: string;
  agent: string | null;
  /** With no agent. */
  command: string[];
  sandbox: SandboxKind;
  /** It started at once, in front of the user. It takes no place in the queue, and its agent is sent nothing unasked. */
  attended: boolean;
  /** The path of its workspace. */
  project: string;
  /** A `host` task has a linked worktree, and any other a private clone. So have the `host` tasks that 0.1.0 made. */
  checkout: 'worktree' | 'clone';
  /** The path of that. Paddock runs nothing in a clone outside a sandbox, and neither should you. */
  files: string;
  branch: string;
  base: string;
  status: TaskStatus;
  /** Of its agent or its command. It stays, once the turn is over, until the task moves on. */
  pane: string | null;
  /** Of the terminal that has taken it over. A held task may have none. */
  takenOverIn: string | null;
  /** Why it failed, or why it could not be saved. */
  error: string | null;
  /** What it waits for: other tasks, a quota, or its sandbox. Untrusted text. */
  waiting?: string | null;
  /** The agent's last words. Untrusted text. */
  message: string | null;
  /** How many commits its branch has gained. */
  commits: number;
  /** The commit that its branch was at when it was last saved. */
  head: string;
  /** Whether it may have commits that its branch lacks: something has run since it was last saved, or saving failed. */
  unsaved: boolean;
  /** The branch that has all its commits, and the result of the merge or, for one made elsewhere, a commit after that. */
  merged: { into: string; commit: string } | null;
  actions: TaskAction[];
  /** Changes that are in no commit. They stay in its files. Of a clone's, `ref` has a copy, but for repositories inside it. */
  uncommitted: { count: number; files: string[]; ref: string | null } | null;
  /** Those of its uncommitted files that its set-up or its check made. They count as no work, and are never committed for it. */
  byproducts: string[];
  /** Null before it has run. */
  enforced: Enforced | null;
  /** Hosts that its network policy has refused, each as `allow` takes it. Untrusted text. */
  refused: string[];
  /** Whether its agent may stop to ask for approval. */
  approvals: boolean;
  /** It starts once these tasks are merged. */
  after: string[];
  /** The other tasks that were given the same prompt. */
  alternatives: string[];
  setup: TaskSetup;
  check: TaskCheck;
  /** Of its commits and its uncommitted changes, against its base. */
  diff: DiffSize;
  /** It is in the merge queue. */
  merging: boolean;
  /** What its last merge ran into, until it has another commit. */
  conflict: { into: string; files: string[] } | null;
  pullRequest: PullRequest | null;
  /** The pane of the project's `run`, and the first of its ports. */
  devServer: { pane: string; port: number } | null;
  /** As its agents report it, and as worked out from their tokens. */
  costUsd: number | null;
  estimatedCostUsd: number | null;
  createdAt: string;
  statusSince: string;
}

/** What a task's review and its merge are asked for by. A worktree's are those of that checkout. */
export const subjectOf = ({ id, checkout, files, project }: Task): { checkout: string; task?: string } =>
  checkout === 'worktree' ? { checkout: files } : { checkout: project, task: id };

/** What became of a task, for `paddock report`. */
export interface TaskReport
  extends Pick<
    Task,
    | 'id'
    | 'title'
    | 'project'
    | 'branch'
    | 'agent'
    | 'status'
    | 'check'
    | 'diff'
    | 'merged'
    | 'pullRequest'
    | 'costUsd'
    | 'estimatedCostUsd'
    | 'createdAt'
  > {
  /** In a few words. Untrusted text. */
  outcome: string;
  /** How long it has waited for the user, with a request or a result. */
  waitedSeconds: number;
  removed: boolean;
  updatedAt: string;
}

export const NO_ISOLATION = 'No isolation: it runs as you, with your files and your network.';

export const terminalLink = ({ project, id }: Pick<Task, 'project' | 'id'>): string =>
  `paddock://terminal/${encodeURIComponent(project.slice(project.lastIndexOf('/') + 1))}/${id}`;

export const describeClosing = ({ agent, branch }: Pick<Task, 'agent' | 'branch'>): string =>
  `Closing saves your commits to ${branch} and lifts the hold. ${agent ? 'The agent then goes on, and is told of them.' : 'A command that you interrupted then runs again.'}`;

/** As in `3 files, +40 −2`. */
export const describeDiff = ({ files, added, removed }: DiffSize): string =>
  files === 0 ? '' : `${files} ${files === 1 ? 'file' : 'files'}, +${added} −${removed}`;

const CHECK_WORDS: Record<TaskCheck['state'], string> = {
  none: '',
  running: 'check running',
  passed: 'check passed',
  failed: 'check failed',
  stale: 'changed since its check',
};

export const describeCheck = ({ state }: TaskCheck): string => CHECK_WORDS[state];

export const uncommittedWork = ({ uncommitted, byproducts }: Task): string[] =>
  uncommitted?.files.filter((file) => !byproducts.includes(file)) ?? [];

/** Whether its diff against the base has its uncommitted files. A clone's has its commits alone, if there are any. */
export const diffHasUncommitted = ({ checkout, commits }: Task): boolean => checkout === 'worktree' || commits === 0;

/** As in `3 files, +40 −2 · 1 uncommitted · check passed`. */
export function describeWork({ diff, uncommitted, byproducts, check }: Task): string {
  const loose = (uncommitted?.count ?? 0) - byproducts.length;
  return [describeDiff(diff), loose > 0 && `${loose} uncommitted`, describeCheck(check)].filter(Boolean).join(' · ');
}
