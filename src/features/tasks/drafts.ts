import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Profile } from '../../agents/profiles.ts';
import { findProfile, profilesIn } from '../../agents/profiles.ts';
import { assertBranchName, requireBase } from '../../git/base.ts';
import type { Settings } from '../../platform/config/settings.ts';
import { inMainCheckout, projectRoot } from '../../platform/project.ts';
import type { NewTask } from '../../protocol/contract/tasks.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { SANDBOXES } from '../../sandboxes/kinds.ts';
import { slugOf } from '../checkouts/folders.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import { projectIn } from '../checkouts/repositories.ts';
import type { Trash } from '../trash/trash.ts';
import { Attachments } from './attachments.ts';
import type { TaskJobs } from './jobs.ts';
import { newRecord } from './new-record.ts';
import type { TaskRecord } from './record.ts';
import { unusedTaskId } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';
import { titleFrom } from './titles.ts';
import type { WorktreeMaker } from './worktree-maker.ts';

const MOST_TASKS = 10_000;

/** What a group leaves out has its default. */
export type Draft = Pick<NewTask, 'path' | 'args'> & Partial<NewTask> & { batch?: string };

export const branchFor = (title: string, id: string): string =>
  `task/${slugOf(title.toLowerCase()).slice(0, 30).replace(/-$/, '')}-${id}`;

/** Checks what is asked of a new task, and works out its record. */
export class TaskDrafts {
  readonly attachments: Attachments;

  constructor(
    private readonly repositories: Repositories,
    private readonly records: TaskRecords,
    private readonly specs: SandboxSpecs,
    private readonly settings: Settings,
    private readonly maker: WorktreeMaker,
    private readonly trash: Trash,
    private readonly jobs: TaskJobs,
    /** Where clones go. */
    private readonly folder: string,
  ) {
    this.attachments = new Attachments(join(dirname(folder), 'attachments'));
  }

  profile(agent: string): Profile {
    return findProfile(agent, this.settings.user);
  }

  /** Whether a command is an agent's, though it was not asked for as one. */
  isAgentCommand([program]: string[]): boolean {
    const known = profilesIn(this.settings.user).flatMap(({ command }) => command.slice(0, 1));
    return program !== undefined && known.some((other) => basename(other) === basename(program));
  }

  /** The id of the agent that is named, or with no command either of the configured one. */
  agentFor({ agent, args, path }: Draft): string | undefined {
    if (agent === undefined && args.length > 0) return undefined;
    const root = projectRoot(path);
    const named = agent ?? this.settings.forProject(inMainCheckout(root) ?? root).agent;
    if (!named) throw new PaddockError('invalid', 'Name an agent with --agent, or a command after --.');
    return this.profile(named).id;
  }

  /** Makes its branch and stores it. `added` is called at once, before the task can be dispatched. */
  async add<T>(request: Draft, added: (task: TaskRecord) => Promise<T>): Promise<T> {
    const { repositories, records, specs, trash, folder } = this;
    const { path, agent = null, args, env, attempts = 0, merge: mergesByItself = false, key, batch = null } = request;
    const title = request.title ?? titleFrom(request.prompt ?? '');
    if (!title) throw new PaddockError('invalid', 'A task needs a title or a prompt.');
    if (records.count >= MOST_TASKS)
      throw new PaddockError('limit', 'This server has reached its limit of 10,000 tasks. Remove some first.');
    const located = await repositories.locate({ checkout: path, env });
    const { git } = located.checkout;
    const { inside, project } = projectIn(located, path);
    if (!located.worktree.head && !request.base)
      throw new PaddockError(
        'refused',
        'This repository has no commits yet, and a task starts from one. Make a first commit.',
      );
    const base = await requireBase(git, request.base ?? located.worktree.branch ?? 'HEAD');

    const sandbox = request.sandbox ?? specs.settings(project).sandbox;
    const skipsApprovals = request.approvals === false;
    if (skipsApprovals && !SANDBOXES[sandbox].isolated)
      throw new PaddockError(
        'refused',
        `Approvals are skipped only in an isolated sandbox, which ${sandbox} is not. Choose one with --sandbox.`,
      );
    if (mergesByItself) this.jobs.lineOf({ project }, 'check');
    const attached = await this.attachments.foldersOf(request.attachments ?? []);
    const after = [...new Set(request.after?.map((reference) => records.find(reference).id))];

    // A task in the trash keeps its id, and one that has left it may have left its conversations.
    const id = unusedTaskId((id) => records.get(id) !== undefined || existsSync(join(folder, id)) || trash.hasTask(id));
    const branch = request.branch ?? branchFor(title, id);
    await assertBranchName(git, branch);
    const main = located.main.path;
    if (records.onBranch(main, branch).length > 0 || (request.branch && (await git.commit(`refs/heads/${branch}`))))
      throw new PaddockError('refused', `The branch ${branch} exists. Name another, and give that one as --base.`);
    await git.look(['update-ref', `refs/heads/${branch}`, base.commit, '']);
    specs.remember(id, env);
    const own = {
      main,
      inside,
      flags: agent ? args : [],
      model: request.model,
      issue: request.issue,
      attached,
      attempts,
      mergesByItself,
      skipsApprovals,
      batch,
      key,
    };
    const task = newRecord({
      id,
      title,
      prompt: request.prompt ?? title,
      agent,
      command: agent ? [] : args,
      attended: false,
      project,
      branch,
      base: base.name,
      head: base.commit,
      sandbox,
      files: sandbox === 'host' ? this.maker.freePath(located, branch) : this.#clonePath(id),
      after,
      approvals: agent !== null && !specs.skipsApprovals({ sandbox, project, own }),
      own: { ...own, awaits: after },
    });
    return added(records.put(task));
  }

  #clonePath(id: string): string {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return join(realpathSync(this.folder), id, 'files');
  }
}
