import * as z from 'zod';
import { PaddockError } from '../../protocol/errors.ts';
import { isSameRepository, pathOf, type RepositoryName, repositoryIn } from './addresses.ts';
import { type GhContext, ghJson } from './gh.ts';

const issue = z.object({ url: z.url(), title: z.string(), body: z.string() });

type Issue = z.output<typeof issue>;

/** By its number in the repository that gh chooses there, with or without `#`, or by its address. */
export async function readIssue(context: GhContext, reference: string): Promise<Issue> {
  const [, number, url] = /^(?:#?(\d+)|(https?:\/\/[^?#\s]+\/issues\/\d+)(?:[/?#].*)?)$/.exec(reference.trim()) ?? [];
  const named = number ?? url;
  if (!named) throw new PaddockError('invalid', `"${reference}" names no issue. Give its number, or its address.`);
  const found = await ghJson(context, ['issue', 'view', named, '--json=url,title,body'], issue);
  // Issues and pull requests are numbered together, and gh gives either.
  if (/\/pull\/\d+$/.test(found.url))
    throw new PaddockError('invalid', `${found.url} is a pull request, and not an issue.`);
  return found;
}

/** The words by which a pull request in that repository closes the issue at `url` once it is merged. */
export function closingWords(url: string, repository: RepositoryName): string {
  const home = repositoryIn(url);
  return `Closes ${home && !isSameRepository(home, repository) ? pathOf(home) : ''}#${url.split('/').at(-1)}`;
}
