import type { Limits } from '../platform/cgroups/limits.ts';
import type { Environment } from '../platform/programs.ts';
import type { TaskSettings } from '../protocol/config.ts';
import type { Enforced, SandboxKind } from '../protocol/task.ts';
import type { Engine } from './remote/engine.ts';
import type { Logs } from './remote/messages.ts';

export interface Mount {
  path: string;
  /** By default it has the same path inside, so that what an agent says of its files holds outside too. */
  at?: string;
  writable?: boolean;
  /** A remote sandbox gets a copy of what it holds. Any other folder there is its workspace's, or starts empty. */
  copied?: boolean;
}

/** What a remote kind keeps from one sandbox to the next: all mounts under `root`. */
export interface Workspace {
  name: string;
  root: string;
  use: 'create' | 'write' | 'read';
}

/** What only a remote kind needs to know. */
export interface RemoteOptions {
  workspace?: Workspace | undefined;
  /** Where that workspace is. Without one, the settings say. */
  place?: unknown;
  /** Folders whose new contents are brought back to this machine. */
  reports?: string | undefined;
  logs?: Logs | undefined;
  /** Gives up on a start. */
  signal?: AbortSignal | undefined;
  /** Told why it has not started yet, and then null. */
  waiting?: ((cause: string | null) => void) | undefined;
}

/** One sandbox to be made. */
export interface SandboxSpec extends RemoteOptions {
  instance: string;
  /** Unique on this machine. */
  name: string;
  labels: Record<string, string>;
  /** On the host, and its own. It goes with the sandbox. */
  folder: string;
  /** Where it finds Paddock's own files. */
  inside: string;
  cwd: string;
  mounts: Mount[];
  limits: Limits;
  image: string;
  settings: TaskSettings;
  terminal: boolean;
  /** Whether the relay will run in it. */
  networked: boolean;
  /** Whether it has a network of its own, as a remote one does whose policy is open. */
  direct: boolean;
  /** Programs of the host that must run inside, for a kind that has no image. */
  programs: string[];
  /** The user's environment, by which to find the engine and the toolchains. None of it goes inside. */
  hostEnv: Environment;
}

export interface MadeSandbox<Handle> {
  /** Words that run a command inside, with this process's environment and terminal, and give its exit code. */
  enter: string[];
  /** For that environment. */
  env: Environment;
  /** Words that start Node inside, for the relay. */
  node: string[];
  /** Where the proxy's socket is inside, if not among Paddock's other files. */
  proxy?: string | undefined;
  /** Plain data, by which any later server can remove it. */
  handle: Handle;
}

/**
 * A kind of sandbox. If it is isolated, a command inside has no capabilities, can gain none, sees only its mounts on a
 * read-only root with a /tmp of its own, and has no network but the relay.
 */
export interface Sandbox<Handle = unknown> {
  kind: SandboxKind;
  isolated: boolean;
  /** Whether programs inside are the host's own, at the same paths. */
  sharesPrograms: boolean;
  /** For a kind whose files live elsewhere. */
  remote?: () => Promise<Engine>;
  /** It starts nothing. It throws, with the fix, if that cannot be done here. */
  make(box: SandboxSpec): Promise<MadeSandbox<Handle>>;
  /** For a kind whose sandbox must be there before a command can enter it. */
  start?(box: SandboxSpec, made: MadeSandbox<Handle>): Promise<void>;
  /** Starts it with nothing to do, and reads its limits back. It throws, with the fix, if it does not start. */
  probe(box: SandboxSpec, made: MadeSandbox<Handle>): Promise<Enforced>;
  /** For a kind whose processes are not those of its pane. */
  pause?(handle: Handle, paused: boolean): Promise<void>;
  killedForMemory?(handle: Handle): boolean;
  /** Ends all that still runs in it. */
  remove(handle: Handle): Promise<void>;
}
