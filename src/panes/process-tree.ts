import { setTimeout as sleep } from 'node:timers/promises';
import { ancestry, type ProcessInfo, processes, signal } from '../platform/processes.ts';
import { SYSTEM } from '../platform/system.ts';

export const PANE_VARIABLE = 'PADDOCK_PANE';

/** How long processes have to end by themselves, and how long the whole stop may take. */
const GRACE_MS = 3000;
const GIVE_UP_MS = 8000;

/** How long a pause may hold up the server, in all, while parents come to a stop. */
const SETTLE_MS = 500;

export interface Tree {
  pane: string;
  /** The wrapper's pid, or 0 if that number may since have gone to another process. */
  leader: number;
}

const identity = ({ pid, started }: ProcessInfo) => `${pid} ${started}`;

/** Finds the processes of some panes, again and again as they change. */
class Roundup {
  /** Once a parent is dead, nothing else may tie its children to the pane. So a verdict, once reached, is kept. */
  readonly #verdicts = new Map<string, boolean>();
  readonly #panes: Set<string | undefined>;
  #leaders: Set<number>;

  constructor(trees: Tree[]) {
    this.#panes = new Set(trees.map(({ pane }) => pane));
    this.#leaders = new Set(trees.map(({ leader }) => leader).filter(Boolean));
  }

  find(): ProcessInfo[] {
    const all = new Map(processes.all().map((info) => [info.pid, info]));
    const belongs = (info: ProcessInfo | undefined): boolean => {
      if (!info || info.pid === process.pid) return false;
      let verdict = this.#verdicts.get(identity(info));
      verdict ??=
        this.#leaders.has(info.pid) ||
        this.#leaders.has(info.session) ||
        belongs(all.get(info.parent)) ||
        // A daemon leaves both its parent and its session, but keeps its environment.
        this.#panes.has(processes.variable(info.pid, PANE_VARIABLE));
      this.#verdicts.set(identity(info), verdict);
      return verdict;
    };
    const found = [...all.values()].filter(belongs);
    // A number stays reserved only while its process or session lives.
    this.#leaders = new Set(found.flatMap(({ pid, session }) => [pid, session]).filter((id) => this.#leaders.has(id)));
    return found;
  }
}

export const processesOf = (tree: Tree): ProcessInfo[] => new Roundup([tree]).find();

/** The first process of each thing that has left both its parent and its pane's session. */
export function daemonsOf(trees: Tree[]): ProcessInfo[] {
  const found = new Roundup(trees).find();
  const pids = new Set(found.map(({ pid }) => pid));
  const leaders = new Set(trees.map(({ leader }) => leader));
  return found.filter(({ pid, parent, session }) => !pids.has(parent) && !leaders.has(session) && !leaders.has(pid));
}

/** Asks every process of the panes to end, and then kills those that do not. `hangUp` closes their ptys. */
export async function endTrees(trees: Tree[], hangUp: () => void): Promise<void> {
  const roundup = new Roundup(trees);
  const started = performance.now();
  let remaining = roundup.find();
  for (const name of SYSTEM.partingSignals) for (const { pid } of remaining) signal(pid, name);
  hangUp();
  for (
    let pause = 5;
    remaining.length > 0 && performance.now() - started < GIVE_UP_MS;
    pause = Math.min(2 * pause, 100)
  ) {
    await sleep(pause);
    remaining = roundup.find();
    if (performance.now() - started > GRACE_MS) for (const { pid } of remaining) signal(pid, 'SIGKILL');
  }
}

/** A shell that has been sent SIGSTOP, but has not run yet, still hears of its child's stop first. */
function letStop(pid: number, deadline: number): void {
  while (processes.isRunnable(pid) && performance.now() < deadline)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
}

/**
 * Suspends every process of the panes, or lets them go on. A shell that saw its job stop would take the terminal back,
 * so parents stop before their children, and go on after them.
 */
export function suspendTrees(trees: Tree[], suspended: boolean): void {
  const roundup = new Roundup(trees);
  const done = new Set<number>();
  const deadline = performance.now() + SETTLE_MS;
  // One may have been forking meanwhile.
  for (let found = roundup.find(); found.some(({ pid }) => !done.has(pid)); found = suspended ? roundup.find() : []) {
    const parents = new Map(found.map(({ pid, parent }) => [pid, parent]));
    const depth = (pid: number): number => (parents.has(pid) ? 1 + depth(parents.get(pid) ?? 0) : 0);
    for (const { pid, parent } of found.sort((a, b) => (depth(a.pid) - depth(b.pid)) * (suspended ? 1 : -1))) {
      if (suspended && done.has(parent)) letStop(parent, deadline);
      signal(pid, suspended ? 'SIGSTOP' : 'SIGCONT');
      done.add(pid);
    }
  }
}

/** The panes that a process runs inside of, by their wrappers' pids and by id. Null if the process is gone. */
export function enclosingPanes(pid: number): { leaders: Set<number>; ids: Set<string | undefined> } | null {
  const line = [...ancestry(pid)];
  if (line.length === 0) return null;
  return {
    leaders: new Set(line.flatMap((info) => [info.pid, info.session])),
    ids: new Set(line.map((info) => processes.variable(info.pid, PANE_VARIABLE))),
  };
}
