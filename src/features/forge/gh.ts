// GitHub is reached only through the user's own `gh`, which holds the sign-in. All that comes back is untrusted text.

import { execFile } from 'node:child_process';
import * as z from 'zod';
import type { Git } from '../../git/git.ts';
import { findProgram } from '../../platform/programs.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { printableLines } from '../../protocol/text.ts';

/** Enough for the log of a long job. */
const LIMITS = { timeout: 120_000, maxBuffer: 64 * 1024 * 1024 };

const SHOWN_OUTPUT = 2000;

/** The user's environment may ask gh for colours, questions or a trace, which would spoil its output. */
const FOR_A_PROGRAM = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_FORCE_TTY: '',
  GH_DEBUG: '0',
  CLICOLOR_FORCE: '0',
  NO_COLOR: '1',
};

/** A folder of a repository, and the user's environment. */
export type GhContext = Pick<Git, 'cwd' | 'env'>;

/** Its code is `limit` if GitHub wants fewer calls. */
class GhFailure extends PaddockError {
  constructor(
    complaint: string,
    readonly output: string,
  ) {
    super(
      /rate limit|HTTP 429/i.test(complaint) ? 'limit' : 'refused',
      `gh failed: ${printableLines(complaint).trim().slice(0, SHOWN_OUTPUT)}`,
    );
  }
}

export async function gh({ cwd, env }: GhContext, args: string[], input = ''): Promise<string> {
  const program = findProgram('gh', env);
  if (!program) throw new PaddockError('refused', "`gh`, GitHub's CLI, is not installed, or not on your login PATH.");
  return new Promise((resolve, reject) => {
    const options = { ...LIMITS, cwd, env: { ...env, ...FOR_A_PROGRAM } };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (error) reject(new GhFailure(stderr || (error.killed ? 'it took too long.' : error.message), stdout));
      else resolve(stdout);
    });
    child.stdin?.on('error', () => {}).end(input);
  });
}

function jsonIn(output: string): unknown {
  try {
    return JSON.parse(output);
  } catch {
    return undefined;
  }
}

function parsed<T>(schema: z.ZodType<T>, output: string): T {
  const { data, error } = schema.safeParse(jsonIn(output));
  if (error) throw new PaddockError('refused', `gh gave an answer that Paddock cannot read: ${z.prettifyError(error)}`);
  return data;
}

export const ghJson = async <T>(context: GhContext, args: string[], schema: z.ZodType<T>): Promise<T> =>
  parsed(schema, await gh(context, args));

export interface Query<T> {
  text: string;
  answer: z.ZodType<T>;
}

export async function graphql<T>(context: GhContext, host: string, query: Query<T>, variables: object): Promise<T> {
  const answer = z.object({ data: query.answer });
  const request = JSON.stringify({ query: query.text, variables });
  const output = await gh(context, ['api', 'graphql', `--hostname=${host}`, '--input=-'], request).catch((error) => {
    // When one of the things asked for is gone or hidden, gh fails, and still prints the others.
    const isPartial = error instanceof GhFailure && error.code !== 'limit';
    if (isPartial && answer.safeParse(jsonIn(error.output)).success) return error.output;
    throw error;
  });
  return parsed(answer, output).data;
}

/** A GraphQL connection, as the list of the nodes that may be seen. */
export const nodesOf = <T>(node: z.ZodType<T>) =>
  z.object({ nodes: z.array(node.nullable()) }).transform(({ nodes }) => nodes.filter((one) => one !== null));
