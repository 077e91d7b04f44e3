// What people have written on a pull request: reviews, comments on lines, and the conversation.

import * as z from 'zod';
import { type GhContext, graphql, nodesOf } from './gh.ts';

const written = z.object({
  id: z.string(),
  author: z.object({ login: z.string() }).nullable(),
  body: z.string(),
  createdAt: z.string(),
  isMinimized: z.boolean(),
  state: z.string().optional(),
});

const thread = z.object({
  isResolved: z.boolean(),
  path: z.string(),
  line: z.int().nullable(),
  originalLine: z.int().nullable(),
  comments: nodesOf(written),
});

const WRITTEN = 'id author { login } body createdAt isMinimized';

const COMMENTS = {
  text: `query PaddockComments($id: ID!) {
    node(id: $id) { ... on PullRequest {
      comments(last: 100) { nodes { ${WRITTEN} } }
      reviews(last: 100) { nodes { ${WRITTEN} state } }
      reviewThreads(last: 100) { nodes {
        isResolved path line originalLine
        comments(last: 50) { nodes { ${WRITTEN} state } }
      } }
    } }
  }`,
  answer: z.object({
    node: z.object({ comments: nodesOf(written), reviews: nodesOf(written), reviewThreads: nodesOf(thread) }),
  }),
};

export interface ForgeComment {
  id: string;
  author: string;
  body: string;
  verdict: 'approved' | 'changes-requested' | null;
  /** For a comment on a file. */
  place: { path: string; line: number | null } | null;
}

const VERDICTS: Record<string, ForgeComment['verdict']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes-requested',
};

/** Oldest first, without what is unsent, hidden, dismissed, resolved or empty. */
export async function readComments(context: GhContext, host: string, id: string): Promise<ForgeComment[]> {
  const { comments, reviews, reviewThreads } = (await graphql(context, host, COMMENTS, { id })).node;
  const onLines = reviewThreads
    .filter(({ isResolved }) => !isResolved)
    .flatMap(({ path, line, originalLine, comments }) =>
      comments.map((comment) => ({ ...comment, place: { path, line: line ?? originalLine } })),
    );
  return [...[...comments, ...reviews].map((comment) => ({ ...comment, place: null })), ...onLines]
    .filter(({ state, isMinimized }) => state !== 'PENDING' && state !== 'DISMISSED' && !isMinimized)
    .filter(({ body, state }) => body.trim() || state === 'CHANGES_REQUESTED')
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
    .map(({ id, author, body, state, place }) => ({
      id,
      // GitHub's own name for an account that has been deleted.
      author: author?.login ?? 'ghost',
      body,
      verdict: (state && VERDICTS[state]) || null,
      place,
    }));
}
