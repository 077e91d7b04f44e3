import type { Environment } from '../platform/programs.ts';
import type { Capabilities, Model } from '../protocol/contract/agents.ts';
import type { QuotaWindow } from '../protocol/contract/usage.ts';
import type { Answer, RequestKind } from '../protocol/inbox.ts';
import type { Reader } from './logs/reader.ts';
import type { PromptBox } from './prompt-box.ts';
import type { StatusReport } from './signals/program-status.ts';
import type { Ask, Signal } from './signals/signal.ts';

export interface AgentArguments {
  /** The user's flags, from their settings and then from this launch. */
  flags: string[];
  model: string | undefined;
  prompt: string | undefined;
}

export interface AgentContext {
  cwd: string;
  /** HOME and the adapter's `homeVariables` are all that is sure to be here. */
  env: Environment;
}

/** `folder` is private to the launch. */
export type LaunchContext = AgentContext & { flags: string[]; folder: string };

/** What makes one launch report. Nothing in it may outlast the launch or change the user's own settings. */
export interface Injection {
  /** Take the place of the user's flags, so they include those. */
  flags: string[];
  env?: Environment;
  /** Contents by name, written to the launch's folder. */
  files?: Record<string, string>;
  /** Symbolic links to make there, by name. */
  links?: Record<string, string>;
  /** The conversation's id, if the flags choose one. */
  conversation?: string;
  /** For a CLI that restarts itself with the same flags, and then fails on them: that exit code, and flags that work. */
  restart?: { exitCode: number; flags: string[] };
}

/** A server on stdio, which needs these variables of the agent's environment. */
export interface McpServer {
  name: string;
  command: string;
  args: string[];
  variables: string[];
}

export const mcpServersOf = ({ name, command, args }: McpServer) => ({ mcpServers: { [name]: { command, args } } });

/** A saved conversation, and the directory that it is to go on in. `log` is its file or its database. */
export interface Saved {
  id: string;
  log: string;
  cwd: string;
}

/** An agent that runs in a pane. */
export interface Job {
  /** Its first process. */
  pid: number;
  isOwn(pid: number): boolean;
  /** If so, `pid` is what started the sandbox, and the CLI's files have other process ids. */
  sandboxed?: boolean;
  /** When it started, in milliseconds since the epoch. */
  since: number;
  title: string;
  /** The conversation that it is taken to be in. */
  known: { id: string; log: string | null } | null;
}

/** The request on the agent's screen. */
export interface Request {
  kind: RequestKind | null;
  /** What the agent said of it in band. */
  message: string | null;
  /** What its hook said, if that is known beyond doubt. */
  ask: Ask | null;
}

/** A reply for the ask's waiting hook, or keys by the names that `paddock keys` takes, with text to paste among them. */
export type Delivery = { reply: string } | { keys: (string | { paste: string })[] };

export interface RunOptions {
  input?: string;
  /** Stdin stays open, and the run ends once stdout matches. */
  until?: RegExp;
  env?: Environment;
  /** It runs in a folder of Paddock's, with these in it and no project at hand. Runs share it, so they must be constant. */
  files?: Record<string, string>;
}

/** The name of that folder. A conversation that a CLI saves there is not listed. */
export const ONE_SHOT_FOLDER = 'paddock-one-shot';

/** Runs the agent's CLI and gives its stdout. */
export type RunCli = (args: string[], options?: RunOptions) => Promise<string>;

export type QuotaAnswer =
  | { status: 'ok'; plan: string | null; windows: QuotaWindow[] }
  | { status: 'signed-out' | 'unavailable'; reason: string | null };

/** What an agent needs in order to work with nobody there, in a new home, inside a sandbox. */
export interface Unattended {
  /** Variables of which any one signs it in. Without this, Paddock cannot tell whether it is. */
  keys?: string[];
  /** Others that are passed on from the user's environment. */
  variables: string[];
  /** The hosts or addresses of its model provider. */
  endpoints: string[];
  env?: Environment;
  flags: string[];
  /** Flags that give a new conversation this id, where nothing else would tell it from outside a sandbox. */
  startsAs?(id: string): string[];
  /** Whether it takes a prompt with the flags that resume. Otherwise that is typed once it is ready. */
  promptsOnResume?: boolean;
  /** Whether the files of its integration go into that home too. */
  integrated?: boolean;
  /** Contents by name, written into that home before each start. None may be a credential. */
  files: Record<string, string>;
}

export interface UnattendedContext extends AgentContext {
  model: string | undefined;
  /** If so, it cannot start a sandbox of its own. */
  isolated: boolean;
  skipsApprovals: boolean;
}

/** Lasting hooks, for a CLI that takes none per launch. They go in files of their own, and do nothing outside a pane. */
export interface Integration {
  benefit: string;
  /** Contents by absolute path. `folder` is Paddock's own, for files that the CLI is then told about. */
  files(place: { env: Environment; folder: string }): Record<string, string>;
  /** Arguments for the CLI. */
  install?(folder: string): string[];
  uninstall?: string[];
}

/** All that Paddock knows about one agent. */
export interface Adapter {
  id: string;
  name: string;
  /** The program to find on PATH. */
  command: string;
  /** The version that the tests drive, or null if they use events built from its documentation. */
  tested: string | null;
  /** For the docs: where its signals come from, and its known limits. Markdown. */
  notes?: string;
  capabilities: Pick<Capabilities, 'states' | 'answers' | 'modelFlag' | 'firstPrompt'>;
  /** What it calls itself in program status reports. */
  app?: string;
  /** Variables that it sets for its children, which a new pane must not inherit. A final `*` stands for any ending. */
  markers: string[];
  /** Variables that say where it keeps its files, the first for all of them. They are saved, so none may be a secret. */
  homeVariables: string[];
  /** Whether a prompt that is interrupted before any reply comes back into its box. */
  restoresPrompt?: boolean;
  /** Whether, with no hook to say otherwise, moving to another conversation looks like an interrupted turn. */
  switchesInATurn?: boolean;
  /** Without this, a prompt is only looked for on its screen, and keys alone tell whether it has a draft. */
  promptBox?: PromptBox;
  /** Whether the plugin that `inject` adds submits prompts, so that only commands are typed. */
  pluginTakesPrompts?: boolean;
  /** How long after a paste shows Enter does not submit yet. */
  pasteLingersMs?: number;
  /** How long its title may say working in the middle of being blocked, as it blinks. */
  titleBlinkMs?: number;
  /** Whether it draws at least once a second all through a turn, except under dialogs that its title does not tell of. */
  silentUnderDialogs?: boolean;

  arguments(request: AgentArguments): string[];
  /** The flags that continue a conversation, or a copy of it. They come after all others. */
  resume?(saved: Saved): string[];
  fork?(saved: Saved): string[];
  /** Which of those work in another directory than the conversation's own, once that is gone. */
  movable?: ('resume' | 'fork')[];
  /** For a conversation that is files, which can be taken to another host. */
  portable?: {
    /** Where its log goes there, from the first of its reader's `homes`, given its path here and its directory there. */
    path(log: string, cwd: string): string;
    /** Files and folders beside its log that belong to it. Throws if this one cannot go. */
    companions?(log: string): string[];
    /** Whether it goes on there in a fork. */
    forks?: true;
  };
  /** Its flags and subcommands that choose a conversation, give a prompt or make a worktree. A restore drops them. */
  startsWith?: RegExp;
  reader?: Reader;
  /** If this throws, or the CLI then fails at once, it starts without. */
  inject?(launch: LaunchContext): Injection;
  /** Adds an MCP server to one launch, after `inject`. Its tools ask for approval as any others do. */
  addMcp?(launch: LaunchContext, server: McpServer): Injection;
  integration?: Integration;
  /** `env` is the user's own, and `cwd` is to be trusted. It throws, with the fix, if their settings cannot be used. */
  unattended?(place: UnattendedContext): Unattended | Promise<Unattended>;
  /**
   * A sign-in that needs no browser on the same machine, and the files of its home that then hold the credentials.
   * `args` are followed by the user's own, or else by `usually`.
   */
  login?: { args: string[]; usually?: string[]; files: string[] };

  /** `payload` is undefined if it was over the limit. */
  fromHook?(event: string, payload: unknown): Signal[];
  /** For a CLI that passes its hooks on to conversations which are not on its screen. */
  isShowing?(payload: unknown, place: AgentContext, job: Job): boolean;
  /** For a CLI whose program status reports mean something other than they say. */
  fromStatus?(report: StatusReport): StatusReport;
  fromTitle?(title: string): Signal[];
  /**
   * One record of the conversation's log. Give each signal its `at`, so that old turns are passed over.
   * Without one, it is passed over until a turn has started.
   */
  fromLog?(record: unknown): Signal[];
  /**
   * For a CLI that gives no signal of asking whether to trust a folder, and restarts once that is trusted.
   * `place` has its whole environment.
   */
  folderTrust?(place: AgentContext, flags: string[]): 'undecided' | 'trusted' | 'distrusted';
  /**
   * For a CLI whose title says ready at a login screen too, where a prompt's Enter would choose for the user.
   * With `soon` it is asked again, and with false only at its next title.
   */
  isAtPrompt?(place: AgentContext, job: Job): boolean | 'soon';
  /** For when no hook tells of it. Null if it cannot be told, or need not be. It is asked several times a second. */
  findConversation?(place: AgentContext, job: Job): string | null;
  /** For a conversation whose log no hook has named. Null while there is none. */
  findLog?(conversation: string, place: AgentContext, job: Job): string | null;

  /** Null if that answer cannot be given safely. A denial whose reason it cannot carry is asked for again without. */
  answer?(request: Request, answer: Answer): Delivery | null;
  listModels?(run: RunCli): Promise<Model[]>;
  /** With no model turn, and without reading a credential. It throws if the CLI gives no answer. */
  askQuota?(run: RunCli): Promise<QuotaAnswer>;
  /** The model's reply to one prompt of up to 100 KB, with tools off and no conversation saved, as far as the CLI allows. */
  oneShot?(run: RunCli, prompt: string): Promise<string>;
}

/** The usual form. `=` and `--` keep a model or a prompt that starts with a dash from being read as a flag. */
export const usualArguments = ({ flags, model, prompt }: AgentArguments): string[] => [
  ...(model ? [`--model=${model}`] : []),
  ...flags,
  ...(prompt ? ['--', prompt] : []),
];

/** For a CLI that attaches the file that a word such as `@/etc/passwd` names. This puts a zero-width space in it. */
export const withoutMentions = (prompt: string): string => prompt.replace(/@(?=["']?[/~.])/g, '@\u200b');

/** Keys that choose from a list that has no digits, whose cursor starts at `from`. */
export const chooseByArrows = (index: number, from = 0): Delivery => ({
  keys: [...Array<string>(Math.abs(index - from)).fill(index > from ? 'Down' : 'Up'), 'Enter'],
});

export const EVERY_STATE: Capabilities['states'] = ['idle', 'working', 'blocked', 'done', 'failed', 'stalled'];
