import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { findProfile } from '../../agents/profiles.ts';
import { assertBranchName, requireBase, resolveBase } from '../../git/base.ts';
import type { Comparison } from '../../git/changes.ts';
import { branchOf } from '../../git/checkout.ts';
import { commitsIn, unmergedOf } from '../../git/unmerged.ts';
import type { FullLaunch } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Membership } from '../../panes/record.ts';
import type { Environment } from '../../platform/programs.ts';
import type { Scope } from '../../protocol/checkout.ts';
import type { NewTask } from '../../protocol/contract/tasks.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { HOST_PATTERN } from '../../protocol/network.ts';
import type { SandboxKind } from '../../protocol/task.ts';
import { projectIn, type Repositories } from '../checkouts/repositories.ts';
import { slugOf } from '../checkouts/worktree-maker.ts';
import type { Trash } from '../trash/trash.ts';
import { completed, whyNot } from './life.ts';
import type { TaskRecord } from './record.ts';
import { SHELL } from './sandbox-panes.ts';
import type { TerminalsParts } from './terminals.ts';

const MOST_TASKS = 10_000;
const LISTED_COMMITS = 100;

export interface TasksParts extends TerminalsParts {
  repositories: Repositories;
  trash: Trash;
  /** Where tasks' files go. */
  folder: string;
}

/** What a user does with tasks, besides merging one, removing one and opening a terminal in one. */
export class Tasks {
  constructor(private readonly parts: TasksParts) {
    parts.feed.subscribe(({ collection }) => collection === 'settings' && queueMicrotask(() => this.#applyPolicies()));
  }

  create(request: NewTask): Promise<TaskRecord> {
    return this.#add(request, (task) => {
      this.parts.dispatcher.dispatch();
      return task;
    });
  }

  /** A member of a group, in a sandbox. It is a new task, or goes on with `earlier`. */
  async startMember(request: FullLaunch & { id: string; member: Membership }, sandbox: SandboxKind, earlier?: string) {
    const { records, dispatcher, sandboxPanes, specs } = this.parts;
    const { id: pane, member, name, size, scheme, agent, model, prompt = '', args, env, worktree, cwd } = request;
    const run = async ({ id }: TaskRecord): Promise<Pane> => {
      specs.remember(id, env);
      await dispatcher.run(id, pane, { member, name, size, scheme });
      const started = sandboxPanes.get(pane);
      if (started) return started;
      throw new PaddockError('refused', `Task ${id} failed. ${records.find(id).error ?? ''}`.trim());
    };
    if (earlier) {
      const task = records.find(earlier);
      if (!whyNot(task, 'retry')) return run(task);
      throw new PaddockError('refused', `Its task, ${task.id}, is ${task.status}, and so cannot be resumed here.`);
    }
    const title = name ?? (prompt.split('\n', 1)[0]?.slice(0, 80) || `${agent ?? args[0] ?? 'A shell'} in a group`);
    const command = agent || args.length > 0 ? args : SHELL;
    return this.#add({ ...worktree, path: cwd, title, prompt, agent, model, args: command, sandbox, env }, run);
  }

  /** `added` is called at once, before the task can be dispatched. */
  async #add<T>(request: NewTask, added: (task: TaskRecord) => T | Promise<T>): Promise<T> {
    const { repositories, records, specs, settings, trash, folder } = this.parts;
    const { path, title, args, env } = request;
    if (records.count >= MOST_TASKS)
      throw new PaddockError('limit', 'This server has reached its limit of 10,000 tasks. Remove some first.');
    const located = await repositories.locate({ checkout: path, env });
    const { git } = located.checkout;
    const { inside, project } = projectIn(located, path);
    const config = settings.forProject(project);
    const named = request.agent ?? (args.length > 0 ? undefined : config.agent);
    if (!named && args.length === 0)
      throw new PaddockError('invalid', 'Name an agent with --agent, or a command after --.');
    const agent = named ? findProfile(named, config).id : null;
    if (!(await git.commit('HEAD')) && !request.base)
      throw new PaddockError(
        'refused',
        'This repository has no commits yet, and a task starts from one. Make a first commit.',
      );
    const base = await requireBase(git, request.base ?? (await branchOf(located.checkout)) ?? 'HEAD');

    const id = randomBytes(3).toString('hex');
    const branch = request.branch ?? `task/${slugOf(title.toLowerCase()).slice(0, 30).replace(/-$/, '')}-${id}`;
    await assertBranchName(git, branch);
    // A task in the trash keeps its id, and one that has left it may have left its conversations.
    if (records.get(id) || existsSync(join(folder, id)) || trash.hasTask(id)) return this.#add(request, added);
    const taken = records.hasBranch(located.main.path, branch);
    if (taken || (request.branch && (await git.commit(`refs/heads/${branch}`))))
      throw new PaddockError('refused', `The branch ${branch} exists. Name another, and give that one as --base.`);
    await git.look(['update-ref', `refs/heads/${branch}`, base.commit, '']);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const now = new Date().toISOString();
    specs.remember(id, env);
    const task = completed({
      id,
      title,
      attended: false,
      prompt: request.prompt ?? title,
      agent,
      command: agent ? [] : args,
      project,
      branch,
      base: base.name,
      sandbox: request.sandbox ?? specs.settings(project).sandbox,
      files: join(realpathSync(folder), id, 'files'),
      status: 'queued',
      pane: null,
      takenOverIn: null,
      message: null,
      commits: 0,
      head: base.commit,
      unsaved: false,
      merged: null,
      uncommitted: null,
      enforced: null,
      refused: [],
      createdAt: now,
      statusSince: now,
      own: {
        main: located.main.path,
        inside,
        flags: agent ? args : [],
        model: request.model,
        start: base.commit,
        saved: base.commit,
        conversation: null,
        endpoints: [],
        next: null,
        unsent: null,
        earlier: [],
        turn: 0,
        step: null,
        mergingInto: null,
        failure: null,
        saveError: null,
        ignoredFolders: [],
        hold: null,
      },
    });
    return added(records.put(task));
  }

  sendBack(reference: string, text: string | undefined, env?: Environment): Promise<TaskRecord> {
    const { records, specs, lives, locks } = this.parts;
    const { id } = records.find(reference);
    specs.remember(id, env);
    return locks.hold(id, () => lives.apply(id, { type: 'replied', text }));
  }

  cancel(reference: string): Promise<TaskRecord> {
    const { records, dispatcher, lives, locks } = this.parts;
    const { id } = records.find(reference);
    dispatcher.interrupt(id);
    return locks.hold(id, () => lives.apply(id, { type: 'cancelled' }));
  }

  async allow(reference: string, host: string): Promise<void> {
    const { records, settings, specs } = this.parts;
    const { project } = records.find(reference);
    const [entry, , port] = HOST_PATTERN.exec(host.trim().toLowerCase()) ?? [];
    if (!entry)
      throw new PaddockError(
        'invalid',
        `"${host}" is no host. Write one as example.com, *.example.com or example.com:8080.`,
      );
    if (specs.webPorts.includes(Number(port)))
      throw new PaddockError('refused', `Port ${port} is Paddock's own, which no task may reach.`);
    if (specs.settings(project).network === 'none')
      throw new PaddockError('refused', "This project's tasks have no network. Change tasks.network in config.toml.");
    const key = specs.keyOf(project);
    await settings.set(
      ['tasks', 'projects', key, 'allow'],
      [...new Set([...(settings.user.tasks.projects[key]?.allow ?? []), entry])],
    );
    this.#applyPolicies();
    for (const { id, refused } of records.all.filter(
      (task) => task.project === project && task.refused.includes(entry),
    ))
      records.note(id, { refused: refused.filter((other) => other !== entry) });
  }

  /** What the project's git has of a task: its commits against the base, or what it had not committed. */
  async comparison(reference: string, scope: Scope): Promise<Comparison> {
    const { records, repositories } = this.parts;
    const { branch, base: name, uncommitted, own } = records.find(reference);
    const checkout = await repositories.repository(own.main);
    const { git } = checkout;
    const to = (await git.commit(`refs/heads/${branch}`)) ?? own.saved;
    if (scope !== 'base' && scope !== 'since')
      return {
        checkout,
        scope,
        ...(uncommitted && scope !== 'staged'
          ? { against: `${uncommitted.ref}^`, to: uncommitted.ref }
          : { against: to, to }),
      };
    const base = await resolveBase(git, name);
    const from = base && (await unmergedOf(checkout, base, to)).from;
    // Once it has been merged, the base has all of it.
    return { checkout, scope, to, against: from && from !== to ? from : own.start };
  }

  async commits(reference: string): Promise<{ commit: string; subject: string }[]> {
    const { checkout, against, to } = await this.comparison(reference, 'base');
    const commits = await commitsIn(checkout.git, [`${against}..${to}`], LISTED_COMMITS);
    return commits.map(({ id, subject }) => ({ commit: id.slice(0, 7), subject }));
  }

  #applyPolicies(): void {
    const { panes, records, sandboxes, specs } = this.parts;
    for (const { id, record } of panes.all) {
      const task = records.get(record.sandbox?.task);
      if (task)
        sandboxes.setPolicy(
          id,
          specs.policy(task.project, task.own.endpoints) ?? { open: false, allow: [], never: [] },
        );
    }
  }
}
