// Every way to start work comes here: `task new`, `new`, a fan-out, a group's member, an agent's tools.

import { randomBytes, randomUUID } from 'node:crypto';
import { assertBranchName, branchesOf, branchIn, fetchedBranch } from '../../git/base.ts';
import { remotesOf } from '../../git/remotes.ts';
import type { Launcher } from '../../launch/launcher.ts';
import type { Grant, LaunchRequest } from '../../launch/request.ts';
import type { Pane } from '../../panes/pane.ts';
import { unused } from '../../platform/names.ts';
import { checkoutRoot, inMainCheckout } from '../../platform/project.ts';
import type { Launch } from '../../protocol/contract/panes.ts';
import type { NewTask } from '../../protocol/contract/tasks.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { CheckoutRef, Located, Repositories } from '../checkouts/repositories.ts';
import { whyNot } from './actions.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { Draft, TaskDrafts } from './drafts.ts';
import { branchFor } from './drafts.ts';
import type { TaskProgress } from './progress.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { PaneRequest } from './runner.ts';
import { SHELL } from './sandbox-specs.ts';
import { titleFrom } from './titles.ts';
import type { Wanted } from './worktree-maker.ts';
import type { WorktreeTasks } from './worktree-tasks.ts';

/** With `worktree`, it starts in that branch's checkout. */
export type StartRequest = LaunchRequest & { worktree?: Omit<Wanted, 'task'> | undefined };

/** A checkout that is asked for with no branch is named after the prompt. */
function namedAfter(prompt: string, branch: string | undefined): Pick<Wanted, 'title' | 'branch'> {
  if (branch !== undefined) return { branch };
  const title = titleFrom(prompt);
  if (!title) throw new PaddockError('invalid', 'Name a branch, or give a prompt to name it after.');
  return { title, branch: branchFor(title, randomBytes(3).toString('hex')) };
}

export const namedWorktree = ({ worktree, prompt = '' }: Pick<Launch, 'worktree' | 'prompt'>): Wanted | undefined =>
  worktree && { ...namedAfter(prompt, worktree.branch), base: worktree.base };

export interface FanOut extends CheckoutRef, Pick<Launch, 'scheme'> {
  branch?: string | undefined;
  base?: string | undefined;
  prompt: string;
  agents: { agent: string; model?: string | undefined }[];
}

/** A removed task leaves its branch, and whoever uses that name again may expect a fresh start. */
function oldBranchNotice({ all, worktree }: Located, branch: string, commit: string): string | null {
  if (commit === worktree.head || all.some((other) => branchIn(other) === branch)) return null;
  return `The branch ${branch} exists, so this goes on from its last commit, and not from ${branchIn(worktree) ?? 'this checkout'}.`;
}

export class NewTasks {
  constructor(
    private readonly launcher: Launcher,
    private readonly records: TaskRecords,
    private readonly drafts: TaskDrafts,
    private readonly dispatcher: Dispatcher,
    private readonly worktrees: WorktreeTasks,
    private readonly progress: TaskProgress,
    private readonly repositories: Repositories,
  ) {}

  /** One that a group's agent asks for is a worker of that group, and so starts at once or not at all. */
  async queue(request: Draft, by: Pane | null): Promise<TaskRecord> {
    const { path: cwd, prompt = request.title, key } = request;
    const known = key && this.records.all.find(({ own }) => own.key === key);
    if (known) return known;
    const agent = this.drafts.agentFor(request);
    return this.launcher.admit<LaunchRequest, TaskRecord>({ by, cwd, agent, prompt }, async ({ grant }) => {
      if (grant && request.after?.length)
        throw new PaddockError('refused', "A group's worker starts at once, so it cannot wait for other tasks.");
      const confined = grant && grant.sandbox !== 'host' ? grant.sandbox : undefined;
      return this.drafts.add({ ...request, agent, sandbox: confined ?? request.sandbox }, async (task) => {
        if (grant) return this.#runAsMember(task, { grant }).then(() => this.records.find(task.id));
        this.dispatcher.dispatch();
        return task;
      });
    });
  }

  async queueAlternatives(
    { agents: wanted, ...request }: NewTask & Pick<FanOut, 'agents'>,
    by: Pane | null,
  ): Promise<TaskRecord[]> {
    if (request.merge)
      throw new PaddockError(
        'invalid',
        'Only one of several alternatives is to be merged, so none can merge by itself.',
      );
    const agents = wanted.map(({ agent, model }) => ({ agent: this.drafts.profile(agent).id, model }));
    const batch = request.key ?? randomUUID();
    const branches = new Set<string>();
    const tasks: TaskRecord[] = [];
    for (const [index, { agent, model }] of agents.entries()) {
      const branch = request.branch && unused(`${request.branch}-${agent}`, (name) => branches.has(name));
      if (branch) branches.add(branch);
      tasks.push(
        await this.queue(
          { ...request, agent, model: model ?? request.model, branch, batch, key: `${batch}-${index}` },
          by,
        ),
      );
    }
    return tasks.map(({ id }) => this.records.find(id));
  }

  /** Starts a pane at once. It gets a task if it has a branch of its own, or if its group keeps members in sandboxes. */
  start(request: StartRequest): Promise<Pane> {
    const admitted = this.#isGuest(request) ? { ...request, by: null, worker: undefined } : request;
    return this.launcher.admit(admitted, (request) => {
      const { grant, worktree } = request;
      if (grant && grant.sandbox !== 'host') return this.#startInSandbox(request, grant);
      return worktree ? this.#startInWorktree(request, worktree) : this.launcher.launch(request);
    });
  }

  /** To be asked before `start`. Nothing is fetched, so a name that was meant for someone's branch may make a new one. */
  async branchNotice({ cwd, env, worktree }: Launch): Promise<string | null> {
    if (!worktree?.branch || worktree.base) return null;
    const { branch } = worktree;
    const located = await this.repositories.locate({ checkout: cwd, env });
    const { git } = located.checkout;
    const [local, fetched, remotes] = await Promise.all([
      git.commit(`refs/heads/${branch}`),
      fetchedBranch(git, branch),
      remotesOf(git),
    ]);
    if (local) return oldBranchNotice(located, branch, local);
    if (fetched || remotes.length === 0) return null;
    return `Made a new branch, ${branch}. To work on one that is only on a remote, \`git fetch\` it first.`;
  }

  /** For a group's main agent in a sandbox, which goes on in its task. */
  resumeMember(id: string, pane: PaneRequest): Promise<Pane> {
    const task = this.records.find(id);
    if (!whyNot(task, 'retry')) return this.#runAsMember(task, pane);
    throw new PaddockError('refused', `Its task, ${id}, is ${task.status}, and so cannot be resumed here.`);
  }

  async fanOut(fanOut: FanOut, by: Pane | null): Promise<{ panes: Pane[]; failures: string[] }> {
    const { checkout: cwd, env, base, prompt, scheme } = fanOut;
    const { branch: batch, title } = namedAfter(prompt, fanOut.branch);
    const { git } = await this.repositories.checkout(fanOut);
    await assertBranchName(git, batch);
    const agents = fanOut.agents.map(({ agent, model }) => ({ agent: this.drafts.profile(agent).id, model }));
    const taken = new Set(await branchesOf(git, ['heads']));
    const panes: Pane[] = [];
    const failures: string[] = [];
    for (const { agent, model } of agents) {
      const branch = unused(`${batch}-${agent}`, (candidate) => taken.has(candidate));
      taken.add(branch);
      try {
        panes.push(
          await this.start({ by, cwd, env, agent, model, prompt, scheme, worktree: { title, branch, base, batch } }),
        );
      } catch (error) {
        failures.push(`${branch}: ${messageOf(error)}`);
      }
    }
    return { panes, failures };
  }

  /** A shell, an editor or a dev server in a task's checkout belongs to that task, and is no worker. */
  #isGuest({ agent, args = [], cwd, worktree }: StartRequest): boolean {
    if (agent !== undefined || this.drafts.isAgentCommand(args)) return false;
    if (!worktree) return this.records.at(cwd) !== undefined;
    const main = checkoutRoot(inMainCheckout(cwd) ?? cwd);
    return (
      main !== null && this.records.onBranch(main, worktree.branch).some(({ checkout }) => checkout === 'worktree')
    );
  }

  async #startInWorktree(request: StartRequest, wanted: Wanted): Promise<Pane> {
    const { repositories, worktrees } = this;
    const { agent, env } = request;
    const place = { checkout: request.cwd, env };
    const { common } = await repositories.checkout(place);
    // Of two panes that start at once, only the first runs the set-up.
    return repositories.locks.hold(`start ${common} ${wanted.branch}`, async () => {
      const { task, cwd, isNew, setup } = await worktrees.open(place, wanted, async (project, found) => {
        if (agent) await this.launcher.assertInstalled(agent, project, request.config, found);
      });
      const pane = await this.launcher.launch({ ...request, cwd, setup }).catch((error) => {
        throw isNew
          ? new PaddockError('refused', `${messageOf(error)} The new checkout stays, in ${task.files}.`)
          : error;
      });
      worktrees.noteStarted(cwd);
      await this.progress.introduce(task.id, pane, request);
      return pane;
    });
  }

  #startInSandbox(request: StartRequest, grant: Grant): Promise<Pane> {
    const { name, size, scheme, agent, model, prompt = '', args = [], env, worktree, cwd } = request;
    const task = {
      ...worktree,
      path: cwd,
      title: name ?? (titleFrom(prompt) || `${agent ?? args[0] ?? 'A shell'} in a group`),
      prompt,
      agent: agent && this.drafts.profile(agent).id,
      model,
      args: agent || args.length > 0 ? args : SHELL,
      sandbox: grant.sandbox,
      env,
    };
    return this.drafts.add(task, (added) => this.#runAsMember(added, { grant, name, size, scheme }));
  }

  async #runAsMember({ id }: TaskRecord, request: PaneRequest): Promise<Pane> {
    const pane = await this.dispatcher.run(id, request);
    if (pane) return pane;
    throw new PaddockError('refused', [`Task ${id} failed.`, this.records.find(id).error].filter(Boolean).join(' '));
  }
}
