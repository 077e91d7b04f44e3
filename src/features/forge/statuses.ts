// How pull requests stand. One call asks about many.

import * as z from 'zod';
import type { PullRequest } from '../../protocol/task.ts';
import { CHECK_FIELDS, type Check, check, latestRuns, verdictOf } from './checks.ts';
import { type GhContext, graphql, nodesOf } from './gh.ts';

/** GitHub ends a query that takes ten seconds, and each pull request may have a hundred checks. */
const PER_CALL = 25;

/** The user's own gh draws on the same hourly allowance, so this much of it is left alone. */
const SPARED_POINTS = 200;

const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);
const counted = z.object({ totalCount: z.int() });

const checksPage = z.object({
  nodes: z.array(check.nullable()),
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
});

const pullRequest = z.object({
  id: z.string(),
  number: z.int(),
  url: z.url({ protocol: /^https?$/ }),
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']),
  isDraft: z.boolean(),
  reviewDecision: z.string().nullable(),
  updatedAt: z.string(),
  baseRefName: z.string(),
  headRefOid: commitId,
  mergeCommit: z.object({ oid: commitId }).nullable(),
  repository: z.object({ nameWithOwner: z.string() }),
  comments: counted,
  reviews: counted.nullable(),
  latestOpinionatedReviews: nodesOf(z.object({ state: z.string() })).nullable(),
  commits: nodesOf(
    z.object({ commit: z.object({ statusCheckRollup: z.object({ contexts: checksPage }).nullable() }) }),
  ),
});
type Answer = z.output<typeof pullRequest>;

const STATUSES = {
  text: `query PaddockStatuses($ids: [ID!]!, $after: String) {
    rateLimit { remaining resetAt }
    nodes(ids: $ids) { ... on PullRequest {
      id number url state isDraft reviewDecision updatedAt baseRefName headRefOid
      mergeCommit { oid }
      repository { nameWithOwner }
      comments { totalCount }
      reviews(states: [COMMENTED, APPROVED, CHANGES_REQUESTED, DISMISSED]) { totalCount }
      latestOpinionatedReviews(last: 20, writersOnly: true) { nodes { state } }
      commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { ${CHECK_FIELDS} }
      } } } } }
    } }
  }`,
  answer: z.object({
    rateLimit: z.object({ remaining: z.int(), resetAt: z.string() }).nullable(),
    nodes: z.array(pullRequest.nullable()),
  }),
};

export interface PullRequestStatus {
  summary: PullRequest;
  /** As `OWNER/NAME`. */
  repository: string;
  number: number;
  base: string;
  head: string;
  mergeCommit: string | null;
  failedChecks: Check[];
  /** It changes when there may be a new comment, and is null while there is none. */
  activity: string | null;
}

const checksIn = (answer: Answer | null | undefined) => answer?.commits[0]?.commit.statusCheckRollup?.contexts;

/** GitHub gives a decision only where the repository requires reviews. */
function reviewOf({ reviewDecision, latestOpinionatedReviews }: Answer): PullRequest['review'] {
  const verdicts = reviewDecision ? [reviewDecision] : (latestOpinionatedReviews ?? []).map(({ state }) => state);
  if (verdicts.includes('CHANGES_REQUESTED')) return 'changes-requested';
  if (verdicts.includes('APPROVED')) return 'approved';
  return verdicts.includes('REVIEW_REQUIRED') ? 'required' : 'none';
}

function statusOf(answer: Answer, checks: Check[]): PullRequestStatus {
  const { url, isDraft, updatedAt, comments, reviews } = answer;
  const state = ({ OPEN: isDraft ? 'draft' : 'open', CLOSED: 'closed', MERGED: 'merged' } as const)[answer.state];
  // A comment on a line always comes as part of a review.
  const said = comments.totalCount + (reviews?.totalCount ?? 0);
  return {
    summary: { url, state, checks: verdictOf(checks), review: reviewOf(answer) },
    repository: answer.repository.nameWithOwner,
    number: answer.number,
    base: answer.baseRefName,
    head: answer.headRefOid,
    mergeCommit: answer.mergeCommit?.oid ?? null,
    failedChecks: checks.filter(({ outcome }) => outcome === 'failed'),
    activity: said > 0 ? `${said} ${updatedAt}` : null,
  };
}

async function allChecksOf(context: GhContext, host: string, answer: Answer): Promise<Check[]> {
  let page = checksIn(answer);
  const checks = [...(page?.nodes ?? [])];
  while (page?.pageInfo.hasNextPage) {
    const { nodes } = await graphql(context, host, STATUSES, { ids: [answer.id], after: page.pageInfo.endCursor });
    page = checksIn(nodes[0]);
    checks.push(...(page?.nodes ?? []));
  }
  return latestRuns(checks.filter((run) => run !== null));
}

/** By id, less any that GitHub no longer shows. `restUntil` is when its allowance is renewed, if that runs low. */
export async function readStatuses(context: GhContext, host: string, ids: string[]) {
  const statuses = new Map<string, PullRequestStatus>();
  let restUntil = 0;
  for (let from = 0; from < ids.length; from += PER_CALL) {
    const { rateLimit, nodes } = await graphql(context, host, STATUSES, { ids: ids.slice(from, from + PER_CALL) });
    for (const answer of nodes)
      if (answer) statuses.set(answer.id, statusOf(answer, await allChecksOf(context, host, answer)));
    if (rateLimit && rateLimit.remaining < SPARED_POINTS) restUntil = Date.parse(rateLimit.resetAt);
  }
  return { statuses, restUntil };
}
