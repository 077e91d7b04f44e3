// A task's private clone. Once a sandbox has had it, anything in it may be a trap for git, so the host's git only ever
// talks to a git inside a sandbox, and checks what that sends.

import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { join as shellWords } from 'shlex';
import { branchIn, resolveBase } from '../../git/base.ts';
import { repositoryAt } from '../../git/checkout.ts';
import { asText, Git } from '../../git/git.ts';
import { NOBODY } from '../../git/snapshot.ts';
import { keeping, submoduleMoves } from '../../git/submodule-commits.ts';
import { unmergedOf } from '../../git/unmerged.ts';
import { listWorktrees, type Worktrees } from '../../git/worktrees.ts';
import { deleteFolder } from '../../platform/delete.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { SANDBOXES } from '../../sandboxes/kinds.ts';
import { printedBy } from '../../sandboxes/run.ts';
import type { Sandboxes, SandboxRequest } from '../../sandboxes/sandboxes.ts';
import type { Saved } from './events.ts';
import { SHOWN_FILES } from './events.ts';
import { keepingDropped, keepRewritten, refsOf } from './kept-refs.ts';
import { CLONE_SETTINGS, makeClone } from './make-clone.ts';
import { measure } from './measure.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';

/** Something planted in a clone could make its git wait for good. */
const TRANSFER_MS = 10 * 60_000;

/** A git that outlived the last server may hold a ref for a moment. */
const RETRY_MS = 500;

const MOST_IGNORED = 500;

const INNER_GIT = 'git -c core.hooksPath=/dev/null -c core.fsmonitor=false';

/**
 * Makes a commit of the files as they are, without touching the index, gives each stash a ref, and serves the
 * repository. Its status goes along as a blob, with any folder of a submodule whose files no submodule accounts for.
 */
const SERVE = `{
  index=$(mktemp) && cp -p .git/index "$index"
  [ -s "$index" ] || rm -f "$index"
  GIT_INDEX_FILE=$index ${INNER_GIT} add --all --ignore-errors
  tree=$(GIT_INDEX_FILE=$index ${INNER_GIT} write-tree) &&
    ${INNER_GIT} update-ref refs/paddock/files "$(${INNER_GIT} commit-tree --no-gpg-sign -p HEAD -m 'Uncommitted changes' "$tree")" || exit
  rm -f "$index"
  for stash in $(${INNER_GIT} stash list --format=%H); do ${INNER_GIT} update-ref "refs/paddock/stash/$stash" "$stash" || exit; done
  status=$({
    ${INNER_GIT} --no-optional-locks status --porcelain -z --no-renames --untracked-files=all --ignored=matching
    ${INNER_GIT} -c core.quotePath=false ls-files --stage | grep ^160000 | while read -r _ _ _ path; do
      [ -f "$path/.git" ] || [ -z "$(ls -A -- "$path")" ] || printf '?? %s\\000' "$path"
    done
  } | ${INNER_GIT} hash-object -w --stdin) && ${INNER_GIT} update-ref refs/paddock/status "$status" || exit
} </dev/null >&2
exec ${INNER_GIT} upload-pack .`;

/** Its arguments are a message, and the paths to leave out. */
const COMMIT = `for mark in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply; do [ ! -e ".git/$mark" ] || unfinished=yes; done
if [ -n "$unfinished$(${INNER_GIT} ls-files --unmerged)" ]; then
  echo 'A merge or a rebase is in progress in its clone. Send it back to finish that, or take over.' >&2; exit 1
fi
${INNER_GIT} add --all || exit
[ $# = 0 ] || ${INNER_GIT} --literal-pathspecs reset -q -- "$@" || exit
${INNER_GIT} commit -q -m "$0"`;

/** Faults that old gits wrote, and that many a sound history has. */
const FORGIVEN = ['zeroPaddedFilemode', 'badTimezone', 'badDate', 'missingEmail', 'missingSpaceBeforeDate'];

/** Makes a remote clone from what the project's git pushes, and checks every object. It can be run again. */
function receiveClone({ branch, own }: TaskRecord, format: string): string {
  const checks = ['fsckObjects=true', 'shallowUpdate=true', ...FORGIVEN.map((fault) => `fsck.${fault}=ignore`)];
  return `set -e
{ rm -rf files; mkdir -p files home; cd files; git init -q --template= --object-format=${format} -b paddock-unborn; } </dev/null >&2
${CLONE_SETTINGS.map((setting) => shellWords(['git', 'config', ...setting.split('=')])).join('\n')}
git ${checks.map((check) => `-c receive.${check}`).join(' ')} receive-pack .
{ ${shellWords(['git', 'checkout', '-q', branch, '--'])}; mkdir -p ${shellWords([`./${own.inside}`])}; } </dev/null >&2`;
}

const push = (refs: string[]) => (command: string) => [
  'push',
  '-q',
  '--no-verify',
  '--no-signed',
  // A partial clone may lack the old files that a thin pack builds on.
  '--no-thin',
  '--no-follow-tags',
  '--recurse-submodules=no',
  `--receive-pack=${command}`,
  '--',
  '/',
  ...refs,
];

const checkedFetch = (command: string, ...flags: string[]) => [
  '-c',
  'fetch.fsckObjects=true',
  'fetch',
  '-q',
  '--no-tags',
  '--no-recurse-submodules',
  '--no-write-fetch-head',
  '--no-auto-gc',
  ...flags,
  `--upload-pack=${command}`,
  '--',
  '/',
];

/** A clone may lack a submodule, or the commit that was asked of one. Then there is nothing to do. */
function unlessAbsent(error: unknown): void {
  if (!/not our ref|does not appear to be a git repository/.test(messageOf(error))) throw error;
}

/** Saving has found commits that cannot go to the task's branch. */
export class CommitsLeftBehind extends PaddockError {}

export class Clones {
  constructor(
    private readonly records: TaskRecords,
    private readonly sandboxes: Sandboxes,
    private readonly specs: SandboxSpecs,
    private readonly worktrees: Worktrees,
  ) {}

  /** The project's git. */
  async git(task: TaskRecord): Promise<Git> {
    return Git.at(task.own.main, await this.specs.env(task.id));
  }

  /** Makes the clone, unless it is there. It has its own copy of its branch's history, and nothing else of the project's. */
  async prepare(task: TaskRecord): Promise<void> {
    const { files, branch, own } = task;
    if (existsSync(files)) return;
    const git = await this.git(task);
    if (!(await git.commit(`refs/heads/${branch}`)))
      await git.look(['update-ref', `refs/heads/${branch}`, own.saved, '']);
    await mkdir(dirname(files), { recursive: true, mode: 0o700 });
    await (SANDBOXES[task.sandbox].remote ? this.#cloneRemotely(task) : this.#cloneHere(task, git));
    this.worktrees.noteClone({ path: files, main: own.main, branch, removed: false });
  }

  /** Deletes what a remote kind keeps of it. */
  async discard(task: TaskRecord): Promise<void> {
    const engine = task.own.place ? await SANDBOXES[task.sandbox].remote?.() : null;
    await engine?.discard(task.own.place, this.specs.workspaceOf(task));
  }

  /** An empty folder stands for it on this machine, once it is whole. */
  async #cloneRemotely(task: TaskRecord): Promise<void> {
    const { records, specs } = this;
    const request = await specs.bare(records.find(task.id), 'clone', { writable: true });
    const place =
      request.place ?? (await SANDBOXES[task.sandbox].remote?.())?.locate(request.settings, request.hostEnv);
    records.note(task.id, { own: { place } });
    const [root, ref] = [dirname(task.files), `refs/heads/${task.branch}`];
    await this.#talk(
      task,
      receiveClone(task, task.own.start.length === 64 ? 'sha256' : 'sha1'),
      push([`${ref}:${ref}`]),
      {
        cwd: root,
        mounts: [{ path: root, writable: true }],
        labels: request.labels,
        workspace: { name: specs.workspaceOf(task), root, use: 'create' },
      },
    );
    await mkdir(join(task.files, task.own.inside), { recursive: true });
  }

  async #cloneHere({ files, branch, own }: TaskRecord, git: Git): Promise<void> {
    // An earlier server's git may still be writing its own draft.
    const draft = join(dirname(files), `.draft-${process.pid}`);
    await deleteFolder(draft);
    await makeClone(git, draft, { branch });
    await mkdir(join(draft, own.inside), { recursive: true });
    await rename(draft, files);
  }

  /** Gives the clone the base and the task's branch as the project has them now, as `origin/NAME`. */
  async update(task: TaskRecord): Promise<void> {
    const git = await this.git(task);
    const [base, tip] = [await resolveBase(git, task.base), await git.commit(`refs/heads/${task.branch}`)];
    const moved = tip && tip !== task.own.saved;
    const sent = [
      ...(base && base.name !== base.commit
        ? [`+${base.commit}:refs/remotes/origin/${base.name.replace(/^origin\//, '')}`]
        : []),
      ...(moved ? [`+${tip}:refs/remotes/origin/${task.branch}`] : []),
    ];
    if (sent.length === 0) return;
    const fastForward = moved ? `${INNER_GIT} merge -q --ff-only ${tip} </dev/null >&2 || true` : '';
    await this.#talk(task, `${INNER_GIT} receive-pack . || exit\n${fastForward}`, push(sent));
    if (base) await this.#updateSubmodules(git, task, base.commit);
  }

  /** Saves its commits to its branch in the project, and a copy of any other changes under a ref. Null if it has no clone. */
  async save(task: TaskRecord): Promise<Saved | null> {
    if (!existsSync(task.files)) return null;
    const git = await this.git(task);
    const refs = refsOf(task);
    const fetch = (command: string) => [
      // A copy of a branch that has gone would pass for the task's work, or be in the way of a new one's name.
      ...checkedFetch(command, '--prune', '--no-prune-tags'),
      `+refs/paddock/files:${refs}/files`,
      `+refs/heads/*:${refs}/heads/*`,
      `+refs/paddock/stash/*:${refs}/stash/*`,
      `+refs/paddock/status:${refs}/status`,
    ];
    await keepingDropped(git, task, () =>
      this.#talk(task, SERVE, fetch).catch(async (error) => {
        if (!/cannot lock ref/.test(messageOf(error))) throw error;
        await sleep(RETRY_MS);
        await this.#talk(task, SERVE, fetch);
      }),
    );
    const [files, head, own] = await Promise.all(
      [`${refs}/files`, `${refs}/files^`, `${refs}/heads/${task.branch}`].map((name) => git.commit(name)),
    );
    if (!files || !head) throw new PaddockError('refused', 'Its clone has no commit checked out.');
    await this.#saveSubmodules(git, task);
    // An agent may have gone on in another branch, or be in the middle of a rebase.
    const agreed = await this.#setBranch(git, task, own && !(await git.isAncestor(own, head)) ? own : head);
    const tip = (await git.commit(`refs/heads/${task.branch}`)) ?? agreed;

    const statuses = (await git.fields(['cat-file', 'blob', `${refs}/status`])).map(asText);
    const ignored = statuses.filter((status) => status.startsWith('!!')).map((status) => status.slice(3));
    const loose = statuses
      .filter((status) => !status.startsWith('!!'))
      .map((status) => status.slice(3).replace(/\/$/, ''));
    const copied = (await git.fields(['diff-tree', '-r', '-z', '--name-only', head, files])).map(asText);
    const changed = [...new Set([...copied, ...loose])];
    const ref = `${refs}/uncommitted/${files.slice(0, 8)}`;
    if (changed.length > 0) await git.look(['update-ref', ref, files]);
    const base = await resolveBase(git, task.base);
    const unmerged = base && (await unmergedOf(repositoryAt(git.cwd, git.env), base, tip));
    const range = unmerged?.range ?? [tip];
    return {
      ...(await measure(git, { from: unmerged?.from ?? task.own.start, head, files })),
      head: tip,
      agreed,
      commits: Number(await git.text(['rev-list', '--count', ...range, `^${task.own.start}`])),
      uncommitted: changed.length > 0 ? { count: changed.length, files: changed.slice(0, SHOWN_FILES), ref } : null,
      ignoredFolders: ignored.filter((path) => path.endsWith('/')).slice(0, MOST_IGNORED),
    };
  }

  /** Commits its files as the user, but for those in `except`. */
  async commit(task: TaskRecord, message: string, except: string[]): Promise<void> {
    const { sandboxes, specs } = this;
    const request = { ...(await specs.furnished(task, 'git')), policy: null, terminal: false, cwd: task.files };
    await sandboxes.with(request, ({ enter, env }) =>
      printedBy([...enter, '/bin/sh', '-c', COMMIT, message, ...except], env),
    );
  }

  /** A commit that the task made in a submodule goes to the project's copy of that, or the task's own would name nothing. */
  async #saveSubmodules(project: Git, task: TaskRecord): Promise<void> {
    if (SANDBOXES[task.sandbox].remote) return;
    const refs = refsOf(task);
    const range = [`${refs}/files`, `--glob=${refs}/heads`, `--glob=${refs}/stash`, `^${task.own.start}`];
    for await (const { path, commit, git } of submoduleMoves(project, range)) {
      if (await git.commit(commit)) continue;
      const serve = `exec ${INNER_GIT} -c uploadpack.allowAnySHA1InWant=true upload-pack ${shellWords([`./${path}`])}`;
      const fetch = (command: string) => ['-C', git.cwd, ...checkedFetch(command), keeping(commit)];
      await this.#talk(task, serve, fetch).catch(unlessAbsent);
    }
  }

  /** A sandbox has no other way to the commits that the base has moved its submodules to. */
  async #updateSubmodules(project: Git, task: TaskRecord, base: string): Promise<void> {
    if (SANDBOXES[task.sandbox].remote) return;
    const sent = new Set<string>();
    for await (const { path, commit, git } of submoduleMoves(project, ['--topo-order', base, `^${task.own.start}`])) {
      if (sent.has(path) || !(await git.commit(commit))) continue;
      sent.add(path);
      const receive = `exec ${INNER_GIT} receive-pack ${shellWords([`./${path}`])}`;
      const send = (command: string) => ['-C', git.cwd, ...push([keeping(commit)])(command)];
      await this.#talk(task, receive, send).catch(unlessAbsent);
    }
  }

  /** Gives the commit that the clone and the branch now agree on. */
  async #setBranch(git: Git, task: TaskRecord, commit: string): Promise<string> {
    const { branch, own } = task;
    const tip = await git.commit(`refs/heads/${branch}`);
    const movedByOthers = tip && tip !== own.saved;
    if (tip === commit || (movedByOthers && (await git.isAncestor(commit, tip)))) return commit;
    const incoming = `${refsOf(task)}/incoming`;
    const refuse = async (why: string) => {
      await git.look(['update-ref', incoming, commit]);
      return new CommitsLeftBehind('refused', `${why} The task's commits are in ${incoming}.`);
    };
    const holder = (await listWorktrees(git)).find((worktree) => branchIn(worktree) === branch);
    if (holder)
      throw await refuse(
        `${branch} is checked out in ${holder.path}, so it cannot be moved. Switch that to another branch.`,
      );
    if (tip && !(await git.isAncestor(tip, commit))) {
      if (movedByOthers)
        throw await refuse(
          `${branch} has commits that the task lacks. Rename that branch, or merge origin/${branch} in a take-over.`,
        );
      await keepRewritten(git, task, tip);
    }
    await git.look(['update-ref', '-m', `task ${task.id}`, `refs/heads/${branch}`, commit, tip ?? '']);
    return commit;
  }

  /** Runs the project's git against `script` in a sandbox of the clone. */
  async #talk(
    task: TaskRecord,
    script: string,
    argsFor: (command: string) => string[],
    more: Partial<SandboxRequest> = {},
  ): Promise<void> {
    const { sandboxes, specs, records } = this;
    const request = await specs.bare(records.find(task.id), 'git', { writable: true });
    const git = await this.git(task);
    await sandboxes.with({ ...request, cwd: task.files, terminal: false, env: NOBODY, ...more }, ({ enter, env }) => {
      // Git adds a path, which the script takes for its name.
      const variables = Object.entries(env)
        .filter(([name]) => /^(PATH|HOME|GIT_(AUTHOR|COMMITTER)_\w+)$/.test(name))
        .map(([name, value]) => `${name}=${value}`);
      const command = shellWords(['/usr/bin/env', '-i', ...variables, ...enter, '/bin/sh', '-c', script]);
      return git.run(['-c', 'protocol.file.allow=always', '-c', 'core.hooksPath=/dev/null', ...argsFor(command)], {
        timeoutMs: TRANSFER_MS,
      });
    });
  }
}
