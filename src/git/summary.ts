import type { Whereabouts } from '../protocol/contract/panes.ts';
import { askGit } from './git.ts';

/** Panes that share a directory share one look at it. */
const FRESH_MS = 2000;

type Summary = Whereabouts['git'];
const looks = new Map<string, Promise<Summary>>();

/** Comparing a file runs its clean filter, which the repository's config may name. */
async function withoutFilters(cwd: string): Promise<string[]> {
  const keys = await askGit(cwd, 'config', '--local', '--includes', '--name-only', '--get-regexp', '^filter\\.');
  return (keys?.split('\n') ?? []).filter(Boolean).flatMap((key) => ['-c', `${key}=`]);
}

async function look(cwd: string): Promise<Summary> {
  const branch =
    (await askGit(cwd, 'symbolic-ref', '--short', '-q', 'HEAD')) ?? (await askGit(cwd, 'rev-parse', '--short', 'HEAD'));
  if (branch === null) return null;
  const compare = ['diff-index', '--shortstat', '--no-ext-diff', '--no-textconv', '--ignore-submodules', 'HEAD', '--'];
  const totals = (await askGit(cwd, ...(await withoutFilters(cwd)), ...compare)) ?? '';
  const lines = (word: string) => Number(new RegExp(`(\\d+) ${word}`).exec(totals)?.[1] ?? 0);
  return { branch: branch.trim(), added: lines('insertion'), removed: lines('deletion') };
}

export function gitSummary(cwd: string): Promise<Summary> {
  const summary = looks.get(cwd) ?? look(cwd).finally(() => setTimeout(() => looks.delete(cwd), FRESH_MS));
  looks.set(cwd, summary);
  return summary;
}
