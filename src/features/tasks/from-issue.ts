import type { NewTask } from '../../protocol/contract/tasks.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { printableLines, shortened } from '../../protocol/text.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import { readIssue } from '../forge/issues.ts';

const LONGEST = { title: 200, promptBytes: 100_000 };

/** Gives a request that names an issue its title and its prompt, and the issue's address in place of that name. */
export async function withIssue<T extends Pick<NewTask, 'path' | 'env' | 'issue' | 'title' | 'prompt'>>(
  request: T,
  repositories: Repositories,
): Promise<T> {
  const { path, env, issue, title } = request;
  if (issue === undefined) return request;
  const { git } = await repositories.checkout({ checkout: path, env });
  const found = await readIssue(git, issue);
  const quoted = printableLines(`${found.title}\n\n${found.body}`).trim().replace(/^/gm, '> ');
  const prompt = [`Resolve the issue ${found.url}:`, quoted, request.prompt].filter(Boolean).join('\n\n');
  if (Buffer.byteLength(prompt) > LONGEST.promptBytes)
    throw new PaddockError('limit', `With ${found.url}, the prompt would be over the limit of 100 KB.`);
  return { ...request, issue: found.url, title: title ?? shortened(found.title, LONGEST.title), prompt };
}
