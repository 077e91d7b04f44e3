import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProfile } from '../agents/profiles.ts';
import { assertBranchName, requireBase, resolveBase } from '../git/base.ts';
import { branchOf } from '../git/checkout.ts';
import { projectIn, slugOf } from '../git/checkouts/isolation.ts';
import type { Lander, LandRequest } from '../git/checkouts/landing.ts';
import type { Repositories } from '../git/checkouts/repositories.ts';
import type { Comparison } from '../git/review/changes.ts';
import { move, removeAll } from '../git/trash/move.ts';
import type { Pane } from '../panes/pane.ts';
import type { Membership } from '../panes/record.ts';
import type { Environment } from '../platform/programs.ts';
import type { Scope } from '../protocol/checkout.ts';
import type { Landing } from '../protocol/contract/checkouts.ts';
import type { NewTask } from '../protocol/contract/tasks.ts';
import { messageOf, PaddockError } from '../protocol/errors.ts';
import { HOST_PATTERN } from '../protocol/network.ts';
import type { SandboxKind, TaskStatus } from '../protocol/task.ts';
import { listed } from '../protocol/text.ts';
import type { FullLaunch } from '../workspaces/launcher.ts';
import { plainly, SHELL } from './box-panes.ts';
import type { TaskRecord } from './record.ts';
import type { TerminalsParts } from './terminals.ts';

const MOST_TASKS = 10_000;
const LISTED_COMMITS = 100;

export interface TasksParts extends TerminalsParts {
  repositories: Repositories;
  lander: Lander;
  /** Where tasks' files go. */
  folder: string;
}

/** What a user does with tasks, besides opening a terminal in one. */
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
    const { records, dispatcher, boxPanes, surroundings } = this.parts;
    const { id: pane, member, name, size, scheme, agent, model, prompt = '', args, env, worktree, cwd } = request;
    const run = async ({ id }: TaskRecord): Promise<Pane> => {
      surroundings.remember(id, env);
      await dispatcher.run(id, pane, { member, name, size, scheme });
      const started = boxPanes.get(pane);
      if (started) return started;
      throw new PaddockError('refused', `Task ${id} failed. ${records.find(id).error ?? ''}`.trim());
    };
    if (earlier) {
      const task = records.find(earlier);
      if (task.status === 'review' || task.status === 'failed') return run(task);
      throw new PaddockError('refused', `Its task, ${task.id}, is ${task.status}, and so cannot be resumed here.`);
    }
    const title = name ?? (prompt.split('\n', 1)[0]?.slice(0, 80) || `${agent ?? args[0] ?? 'A shell'} in a group`);
    const command = agent || args.length > 0 ? args : SHELL;
    return this.#add({ ...worktree, path: cwd, title, prompt, agent, model, args: command, sandbox, env }, run);
  }

  /** `added` is called at once, before the task can be dispatched. */
  async #add<T>(request: NewTask, added: (task: TaskRecord) => T | Promise<T>): Promise<T> {
    const { repositories, records, surroundings, settings, folder } = this.parts;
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
    if (records.get(id)) return this.#add(request, added);
    const taken = records.hasBranch(located.main.path, branch);
    if (taken || (request.branch && (await git.commit(`refs/heads/${branch}`))))
      throw new PaddockError('refused', `The branch ${branch} exists. Name another, and give that one as --base.`);
    await git.look(['update-ref', `refs/heads/${branch}`, base.commit, '']);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const now = new Date().toISOString();
    surroundings.remember(id, env);
    records.add({
      ...{
        id,
        title,
        prompt: request.prompt ?? title,
        agent,
        command: agent ? [] : args,
        project,
        branch,
        base: base.name,
      },
      ...{
        sandbox: request.sandbox ?? surroundings.settings(project).sandbox,
        files: join(realpathSync(folder), id, 'files'),
      },
      ...{ status: 'queued', pane: null, takenOverIn: null, error: null, message: null, commits: 0, uncommitted: null },
      ...{ enforced: null, refused: [], createdAt: now, statusSince: now },
      own: {
        ...{
          main: located.main.path,
          inside,
          flags: agent ? args : [],
          model: request.model,
          start: base.commit,
          saved: base.commit,
        },
        ...{ conversation: null, endpoints: [], next: null, unsent: null, earlier: [], turn: -1, hold: null },
      },
    });
    return added(records.find(id));
  }

  sendBack(reference: string, text: string | undefined, env?: Environment): Promise<TaskRecord> {
    const { records, surroundings, dispatcher } = this.parts;
    return this.#change(reference, ['review', 'failed'], text ? 'be sent back' : 'be retried', async ({ id, own }) => {
      surroundings.remember(id, env);
      const task = records.update(id, {
        status: 'queued',
        error: null,
        own: { next: [own.next, text].filter(Boolean).join('\n\n') || null },
      });
      dispatcher.dispatch();
      return task;
    });
  }

  cancel(reference: string): Promise<TaskRecord> {
    const { records, dispatcher } = this.parts;
    dispatcher.interrupt(records.find(reference).id);
    return this.#change(reference, ['queued', 'running'], 'be cancelled', async ({ id }) => {
      records.update(id, { status: 'failed', error: 'It was cancelled.' });
      await dispatcher.stop(id);
      dispatcher.dispatch();
      const unsaved = await dispatcher.save(id);
      return records.update(id, { error: ['It was cancelled.', unsaved].filter(Boolean).join('\n') });
    });
  }

  merge(
    reference: string,
    request: Pick<LandRequest, 'method' | 'message' | 'check' | 'env'>,
    signal: AbortSignal,
  ): Promise<Landing> {
    const { records, lander, dispatcher, surroundings, boxPanes } = this.parts;
    return this.#change(reference, ['review', 'failed'], 'be merged', async (task) => {
      const { id, project, branch, base } = task;
      const checked = join(dirname(task.files), 'check');
      const startCheck: LandRequest['startCheck'] = async (pane, { root, inside }, command) => {
        await removeAll(checked);
        await move(root, checked, id);
        const box = await surroundings.furnished(task, 'check');
        const mounts = [
          ...box.mounts.filter(({ path }) => path !== task.files),
          { path: checked, writable: true, copied: true },
        ];
        return boxPanes.start(
          {
            id: pane,
            project,
            box: { ...box, mounts, workspace: undefined, cwd: join(checked, inside) },
            role: 'check',
            task: id,
          },
          plainly(command),
        );
      };
      const landing = await lander
        .land({ ...request, checkout: project, foreign: { branch, base, title: task.title }, startCheck }, signal)
        .finally(() => removeAll(checked).catch(() => {}));
      if (landing.outcome !== 'landed' && landing.outcome !== 'nothing') return landing;
      const { uncommitted } = task;
      if (uncommitted && landing.outcome === 'nothing')
        throw new PaddockError(
          'refused',
          `It has no commits to land, only uncommitted changes: ${listed(uncommitted.files)}. Send it back to commit them, or take over.`,
        );
      records.update(id, { status: 'done', error: null });
      await dispatcher.stop(id);
      surroundings.remember(id, null);
      return {
        ...landing,
        notice:
          uncommitted && `Uncommitted changes did not land: ${listed(uncommitted.files)}. ${uncommitted.ref} has them.`,
      };
    });
  }

  remove(reference: string, force: boolean): Promise<void> {
    const { records, dispatcher, surroundings, boxPanes, panes, clones } = this.parts;
    if (force) dispatcher.interrupt(records.find(reference).id);
    return this.#change(
      reference,
      ['queued', 'review', 'failed', 'done', ...(force ? (['running', 'held'] as const) : [])],
      'be removed',
      async ({ id, files, status }) => {
        if (status !== 'done')
          records.update(id, {
            status: 'failed',
            error: 'It was being removed.',
            takenOverIn: null,
            own: { hold: null },
          });
        // A remote sandbox may be out of reach for good.
        const unlessForced = (error: unknown) => {
          if (!force) throw new PaddockError('refused', `${messageOf(error)}\n--force forgets the task even so.`);
        };
        await dispatcher.stop(id).catch(unlessForced);
        for (const { id: pane } of panes.all.filter(({ record }) => record.sandbox?.task === id))
          await boxPanes.stop(pane).catch(unlessForced);
        dispatcher.dispatch();
        const unsaved = status === 'done' ? null : await dispatcher.save(id);
        if (unsaved && !force)
          throw new PaddockError(
            'refused',
            `${records.update(id, { error: unsaved }).error}\nNothing was deleted. --force deletes it even so.`,
          );
        await clones.discard(records.find(id)).catch(unlessForced);
        // Some tools leave their caches read-only.
        await new Promise((resolve) => execFile('chmod', ['-R', 'u+rwX', dirname(files)], resolve));
        await removeAll(dirname(files));
        surroundings.remember(id, null);
        records.remove(id);
      },
    );
  }

  async allow(reference: string, host: string): Promise<void> {
    const { records, settings, surroundings } = this.parts;
    const { project } = records.find(reference);
    const [entry, , port] = HOST_PATTERN.exec(host.trim().toLowerCase()) ?? [];
    if (!entry)
      throw new PaddockError(
        'invalid',
        `"${host}" is no host. Write one as example.com, *.example.com or example.com:8080.`,
      );
    if (surroundings.webPorts.includes(Number(port)))
      throw new PaddockError('refused', `Port ${port} is Paddock's own, which no task may reach.`);
    if (surroundings.settings(project).network === 'none')
      throw new PaddockError('refused', "This project's tasks have no network. Change tasks.network in config.toml.");
    const key = surroundings.keyOf(project);
    await settings.set(
      ['tasks', 'projects', key, 'allow'],
      [...new Set([...(settings.user.tasks.projects[key]?.allow ?? []), entry])],
    );
    this.#applyPolicies();
    for (const { id, refused } of records.all.filter(
      (task) => task.project === project && task.refused.includes(entry),
    ))
      records.update(id, { refused: refused.filter((other) => other !== entry) });
  }

  /** What the project's git has of a task: its commits against the base, or what it had not committed. */
  async comparison(reference: string, scope: Scope): Promise<Comparison> {
    const { records, repositories } = this.parts;
    const { branch, base: name, uncommitted, own } = records.find(reference);
    const checkout = await repositories.checkout({ checkout: own.main });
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
    const fork = base && (await git.ask('merge-base', base.commit, to));
    // Once it has been merged, the base has all of it.
    return { checkout, scope, to, against: fork && fork !== to ? fork : own.start };
  }

  async commits(reference: string): Promise<{ commit: string; subject: string }[]> {
    const { checkout, against, to } = await this.comparison(reference, 'base');
    const format = ['--no-show-signature', '--format=%h %<(200,trunc)%s', `--max-count=${LISTED_COMMITS}`];
    const log = await checkout.git.ask('log', ...format, `${against}..${to}`, '--');
    return [...(log ?? '').matchAll(/^(\w+) ?(.*)/gm)].map(([, commit = '', subject = '']) => ({
      commit,
      subject: subject.trim(),
    }));
  }

  #change<T>(
    reference: string,
    from: TaskStatus[],
    what: string,
    change: (task: TaskRecord) => Promise<T>,
  ): Promise<T> {
    const { records, turns } = this.parts;
    const { id } = records.find(reference);
    return turns.take(id, () => {
      const task = records.find(id);
      if (!from.includes(task.status))
        throw new PaddockError(
          'refused',
          `That task is ${task.status === 'review' ? 'in review' : task.status}, so it cannot ${what}.${task.status === 'held' ? ' `paddock task close` ends the take-over.' : ''}`,
        );
      return change(task);
    });
  }

  #applyPolicies(): void {
    const { panes, records, boxes, surroundings } = this.parts;
    for (const { id, record } of panes.all) {
      const task = records.get(record.sandbox?.task);
      if (task)
        boxes.setPolicy(
          id,
          surroundings.policy(task.project, task.own.endpoints) ?? { open: false, allow: [], never: [] },
        );
    }
  }
}
