import { gitFolders } from '../platform/project.ts';
import { PaddockError } from '../protocol/errors.ts';
import { branchSetAside } from './checkout.ts';
import type { Git } from './git.ts';
import type { Worktree } from './worktrees.ts';

export interface Base {
  name: string;
  commit: string;
  /** A tag counts as a commit. */
  kind: 'local' | 'remote' | 'commit';
  /** The same branch in its other place: `origin/main` for `main`, and the reverse. Either may be behind. */
  twin: { name: string; commit: string } | null;
}

/** `main` for `origin/main`. */
export const withoutRemote = (name: string): string => name.replace(/^[^/]*\//, '');

interface Ref {
  commit: string | undefined;
  /** The remote that a local branch follows. */
  remote: string;
}

/** The branches and the tag that a name could stand for, and their twins, by their full names. */
async function refsNamed(git: Git, name: string): Promise<Map<string, Ref>> {
  if (/[~^\n*?[\\]|@\{/.test(name)) return new Map();
  const patterns = [
    ...['heads', 'remotes', 'remotes/**', 'tags'].map((kind) => `refs/${kind}/${name}`),
    `refs/heads/${withoutRemote(name)}`,
  ];
  const format = '--format=%(refname) %(objecttype) %(objectname) %(upstream:remotename)';
  const lines = (await git.text(['for-each-ref', format, ...patterns])).split('\n');
  return new Map(
    lines.map((line) => {
      const [ref, type, id, remote] = line.split(' ') as [string, string?, string?, string?];
      return [ref, { commit: type === 'commit' ? id : undefined, remote: remote || 'origin' }];
    }),
  );
}

/** A branch comes before a tag of the same name. Anything else is named by its commit, since HEAD~1 would move. */
export async function resolveBase(git: Git, name: string): Promise<Base | null> {
  const refs = await refsNamed(git, name);
  const twinOf = (kind: string, twin: string) => {
    const commit = refs.get(`refs/${kind}/${twin}`)?.commit;
    return commit ? { name: twin, commit } : null;
  };
  const [local, remote] = [refs.get(`refs/heads/${name}`), refs.get(`refs/remotes/${name}`)];
  if (local?.commit)
    return { name, commit: local.commit, kind: 'local', twin: twinOf('remotes', `${local.remote}/${name}`) };
  if (remote?.commit) {
    const twin = withoutRemote(name);
    const follows = `${refs.get(`refs/heads/${twin}`)?.remote}/${twin}` === name;
    return { name, commit: remote.commit, kind: 'remote', twin: follows ? twinOf('heads', twin) : null };
  }
  const tag = refs.has(`refs/tags/${name}`) ? await git.commit(`refs/tags/${name}`) : null;
  const commit = tag ?? (await git.commit(name));
  return commit ? { name: tag ? name : commit, commit, kind: 'commit', twin: null } : null;
}

export async function requireBase(git: Git, name: string): Promise<Base> {
  const base = await resolveBase(git, name);
  if (!base) throw new PaddockError('not-found', `There is no branch or commit "${name}".`);
  return base;
}

/** Its branch, also while a rebase has set that aside. */
export function branchIn({ path, branch }: Pick<Worktree, 'path' | 'branch'>): string | null {
  const folders = branch === null && gitFolders(path);
  return folders ? branchSetAside(folders) : branch;
}

/** The one that was chosen. Else for a linked worktree the main checkout's branch, and else the usual trunk. */
export async function baseOf(
  git: Git,
  worktree: Worktree,
  main: Worktree,
  { base: chosen }: { base?: { name: string; of: string | null } },
  resolve = (name: string) => resolveBase(git, name),
): Promise<Base | null> {
  const own = branchIn(worktree);
  const names = [
    (!own || !chosen?.of || chosen.of === own) && chosen?.name,
    worktree.path !== main.path && branchIn(main),
  ];
  const trunk = async () =>
    (await git.ask('symbolic-ref', '--short', '-q', 'refs/remotes/origin/HEAD'))?.replace(/^origin\//, '');
  for (const candidate of [...names, trunk, 'main', 'master']) {
    const name = typeof candidate === 'function' ? await candidate() : candidate;
    const base = name && (await resolve(name === own ? `origin/${name}` : name));
    if (base) return base.twin?.name === own ? { ...base, twin: null } : base;
    if (name && name === own) return null;
  }
  return null;
}

/** Local branches and then remote ones, each newest first. */
export async function branchesOf(git: Git, kinds = ['heads', 'remotes']): Promise<string[]> {
  const format = '--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)';
  const lists = await Promise.all(
    kinds.map((kind) => git.text(['for-each-ref', '--sort=-committerdate', format, `refs/${kind}`])),
  );
  return lists.flatMap((list) => list.split('\n')).filter(Boolean);
}

/** The fetched branch of that name: `origin`'s, or else that of the one remote that has it. */
export async function fetchedBranch(git: Git, branch: string): Promise<string | undefined> {
  const found = await git.text(['for-each-ref', '--format=%(refname)', `refs/remotes/*/${branch}`]);
  const refs = found.split('\n').filter(Boolean);
  return refs.length === 1 ? refs[0] : refs.find((ref) => ref === `refs/remotes/origin/${branch}`);
}

export async function assertBranchName(git: Git, branch: string): Promise<void> {
  if (/^(-|HEAD$|@$)/.test(branch) || (await git.ask('check-ref-format', `refs/heads/${branch}`)) === null)
    throw new PaddockError(
      'invalid',
      `"${branch}" cannot be a branch's name. It may not start with a dash, or hold a space or any of ~^:?*[\\.`,
    );
}
