export const SANDBOX_KINDS = ['bwrap', 'docker', 'kubernetes', 'cloudflare', 'host'] as const;
export type SandboxKind = (typeof SANDBOX_KINDS)[number];

/** The kinds that run on another machine. */
export const REMOTE_KINDS = ['kubernetes', 'cloudflare'] as const satisfies SandboxKind[];
export type RemoteKind = (typeof REMOTE_KINDS)[number];

export const TASK_STATUSES = ['queued', 'running', 'held', 'review', 'done', 'failed'] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

/** What a user can do to a task, as far as that depends on where it is in its life. */
export type TaskAction = 'reply' | 'retry' | 'cancel' | 'take-over' | 'close' | 'merge' | 'remove';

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
  role: 'agent' | 'check' | 'login' | TerminalMode;
  task: string | null;
}

export type TaskName = Pick<Task, 'id' | 'title' | 'branch'>;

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
  /** Why its sandbox has not started yet, or is out of reach. Untrusted text. */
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
  /** Null before it has run. */
  enforced: Enforced | null;
  /** Hosts that its network policy has refused, each as `allow` takes it. Untrusted text. */
  refused: string[];
  createdAt: string;
  statusSince: string;
}

/** What a task's review and its merge are asked for by. A worktree's are those of that checkout. */
export const subjectOf = ({ id, checkout, files, project }: Task): { checkout: string; task?: string } =>
  checkout === 'worktree' ? { checkout: files } : { checkout: project, task: id };

export const NO_ISOLATION = 'No isolation: it runs as you, with your files and your network.';

export const terminalLink = ({ project, id }: Pick<Task, 'project' | 'id'>): string =>
  `paddock://terminal/${encodeURIComponent(project.slice(project.lastIndexOf('/') + 1))}/${id}`;

export const describeClosing = ({ agent, branch }: Pick<Task, 'agent' | 'branch'>): string =>
  `Closing saves your commits to ${branch} and lifts the hold. ${agent ? 'The agent then goes on, and is told of them.' : 'A command that you interrupted then runs again.'}`;
