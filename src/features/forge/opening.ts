import * as z from 'zod';
import { type Base, withoutRemote } from '../../git/base.ts';
import type { Checkout } from '../../git/checkout.ts';
import type { Git } from '../../git/git.ts';
import { pushBranch, pushRemoteOf, remotesOf } from '../../git/remotes.ts';
import { unmergedOf } from '../../git/unmerged.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { notAsShown } from '../merging/plan.ts';
import { isSameRepository, pathOf, type RepositoryName, repositoryIn } from './addresses.ts';
import { gh, ghJson } from './gh.ts';
import { closingWords } from './issues.ts';

/** What Paddock last put on a remote's branch, and so may replace. */
export interface Pushed {
  remote: string;
  branch: string;
  commit: string;
}

export interface Proposal {
  branch: string;
  /** The head that the user was shown. */
  commit?: string | undefined;
  /** With none, the repository's default branch. */
  base: Base | null;
  /** Where either is missing, the commits give it. */
  title?: string | undefined;
  body?: string | undefined;
  draft: boolean;
  /** It comes before the commits' title. */
  defaultTitle?: string | undefined;
  /** An issue's address. */
  closes?: string | undefined;
  pushed?: Pushed | undefined;
}

export interface OpenedPullRequest {
  /** GitHub's own, which outlasts a renaming of the repository. */
  id: string;
  url: string;
  host: string;
  /** The remote, or else the address, of the repository that it asks to be merged into. */
  source: string;
  isDraft: boolean;
  /** What was asked for and not done. */
  notice: string | null;
}

const ALREADY_OPEN =
  'Its pull request was already open, so only its commits have changed. `gh pr edit` changes the rest.';

type Repository = RepositoryName & { url: string };

const repository = z
  .object({ url: z.url(), name: z.string(), owner: z.object({ login: z.string() }) })
  .transform(({ url, name, owner }): Repository => ({ url, name, owner: owner.login, host: new URL(url).host }));

const listed = z.array(
  z.object({
    id: z.string(),
    url: z.url({ protocol: /^https?$/ }),
    isDraft: z.boolean(),
    headRepositoryOwner: z.object({ login: z.string() }).nullish(),
  }),
);

/** With no name, the one that gh chooses: that of `gh repo set-default`, or else of `upstream` or `origin`. */
const viewRepository = (git: Git, ...name: string[]) =>
  ghJson(git, ['repo', 'view', '--json=url,name,owner', '--', ...name], repository);

const repositoryOf = async (git: Git, remote: string, ...flags: string[]) =>
  repositoryIn(await git.text(['remote', 'get-url', ...flags, '--', remote]));

/** The repository that a push goes to. GitHub is asked about any but the target, since an address may hold an old name. */
async function headRepository(git: Git, remote: string, target: Repository): Promise<Repository> {
  const named = await repositoryOf(git, remote, '--push');
  if (!named || isSameRepository(named, target)) return target;
  return viewRepository(git, `${target.host}/${pathOf(named)}`);
}

async function remoteFor(git: Git, target: Repository): Promise<string | undefined> {
  for (const remote of await remotesOf(git))
    if (isSameRepository(await repositoryOf(git, remote), target)) return remote;
}

/** One commit speaks for itself. Several are listed under the first one's subject. */
async function wordsFrom(git: Git, range: string[]): Promise<{ title: string; body: string }> {
  const log = await git.text(['log', '-z', '--reverse', '--no-show-signature', '--format=%s%n%b', ...range, '--']);
  const messages = log.split('\0').filter(Boolean);
  const subjects = messages.map((message) => message.slice(0, message.indexOf('\n')));
  const [[title = ''], [first = '']] = [subjects, messages];
  const body = messages.length > 1 ? subjects.map((subject) => `- ${subject}`).join('\n') : first.slice(title.length);
  return { title, body: body.trim() };
}

/** The commits that a pull request would hold. Refuses a proposal that cannot be one. */
async function rangeOf(checkout: Checkout, { branch, base }: Proposal, commit: string): Promise<string[]> {
  if (!base) return ['--max-count=1', commit];
  if (base.kind === 'commit')
    throw new PaddockError(
      'refused',
      `Its base, ${base.name}, is a tag or a commit. Choose a branch with \`paddock worktree base\`.`,
    );
  const { range, count } = await unmergedOf(checkout, base, commit);
  if (count === 0) throw new PaddockError('refused', `${branch} has no commits that ${base.name} lacks.`);
  return range;
}

/** Pushes a branch, and opens a pull request for it unless one is open. `onPushed` is called between the two. */
export async function openPullRequest(
  checkout: Checkout,
  proposal: Proposal,
  onPushed?: (pushed: Pushed) => void,
): Promise<OpenedPullRequest> {
  const { git } = checkout;
  const { branch, base, draft, closes, pushed } = proposal;
  const commit = await git.commit(`refs/heads/${branch}`);
  if (!commit) throw new PaddockError('refused', `The branch ${branch} is gone.`);
  const shown = proposal.commit?.toLowerCase();
  if (shown && !commit.startsWith(shown)) throw await notAsShown(git, branch, shown, commit, 'pushed');
  const range = await rangeOf(checkout, proposal, commit);
  const remote = await pushRemoteOf(git, branch);
  // These come first, so that nothing is pushed where gh cannot go on.
  const target = await viewRepository(git);
  const head = await headRepository(git, remote, target);
  const isFork = !isSameRepository(head, target);
  const source = (await remoteFor(git, target)) ?? (isFork ? target.url : remote);

  const lease = pushed?.remote === remote && pushed.branch === branch ? pushed.commit : undefined;
  await pushBranch(git, remote, branch, lease);
  onPushed?.({ remote, branch, commit });

  const inTarget = `--repo=${target.host}/${pathOf(target)}`;
  const find = async (notice: string | null) => {
    const flags = [inTarget, `--head=${branch}`, '--limit=100', '--json=id,url,isDraft,headRepositoryOwner'];
    // Other people's forks may have a branch of this name.
    const own = (await ghJson(git, ['pr', 'list', ...flags], listed)).find(
      ({ headRepositoryOwner }) => headRepositoryOwner?.login === head.owner,
    );
    return own && { id: own.id, url: own.url, isDraft: own.isDraft, host: target.host, source, notice };
  };
  const existing = await find(proposal.title || proposal.body || draft ? ALREADY_OPEN : null);
  if (existing) return existing;

  const words = await wordsFrom(git, range);
  const body = [proposal.body || words.body, closes && closingWords(closes, target)].filter(Boolean).join('\n\n');
  const flags = [
    inTarget,
    `--head=${isFork ? `${head.owner}:` : ''}${branch}`,
    ...(base ? [`--base=${base.kind === 'remote' ? withoutRemote(base.name) : base.name}`] : []),
    `--title=${proposal.title || proposal.defaultTitle || words.title || branch}`,
    '--body-file=-',
    ...(draft ? ['--draft'] : []),
  ];
  const url = (await gh(git, ['pr', 'create', ...flags], body)).trim();
  const created = await find(null);
  if (!created) throw new PaddockError('refused', `${url} was opened, but GitHub does not list it yet. Try again.`);
  return created;
}
