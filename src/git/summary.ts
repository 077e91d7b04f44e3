import type { Whereabouts } from '../protocol/contract/panes.ts';
import { branchOf, type Checkout, checkoutAt } from './checkout.ts';
import type { Git } from './git.ts';
import type { Watches } from './watch.ts';

type Summary = Whereabouts['git'];

/** Comparing a file runs its clean filter, which the repository's config may name, and nobody has asked for this look. */
async function withoutFilters(git: Git): Promise<string[]> {
  const keys = await git.ask('config', '--local', '--includes', '--name-only', '--get-regexp', '^filter\\.');
  return (keys?.split('\n') ?? []).filter(Boolean).flatMap((key) => ['-c', `${key}=`]);
}

async function look(checkout: Checkout): Promise<Summary> {
  const { git } = checkout;
  const branch = (await branchOf(checkout)) ?? (await git.ask('rev-parse', '--short', 'HEAD'));
  if (branch === null) return null;
  const compare = ['diff-index', '--shortstat', '--no-ext-diff', '--no-textconv', '--ignore-submodules', 'HEAD', '--'];
  const totals = (await git.ask(...(await withoutFilters(git)), ...compare)) ?? '';
  const lines = (word: string) => Number(new RegExp(`(\\d+) ${word}`).exec(totals)?.[1] ?? 0);
  return { branch, added: lines('insertion'), removed: lines('deletion') };
}

/** The branch and the changed lines of checkouts, worked out again only after a change. */
export class Summaries {
  readonly #known = new Map<string, { revision: number; summary: Promise<Summary> }>();

  constructor(private readonly watches: Watches) {
    watches.on('expired', (path) => this.#known.delete(path));
  }

  async of(directory: string): Promise<Summary> {
    let checkout: Checkout;
    try {
      checkout = checkoutAt(directory);
    } catch {
      return null;
    }
    const revision = await this.watches.revision(checkout, { untracked: false });
    if (this.#known.get(checkout.path)?.revision !== revision)
      this.#known.set(checkout.path, { revision, summary: look(checkout) });
    return this.#known.get(checkout.path)?.summary ?? null;
  }
}
