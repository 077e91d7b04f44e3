// The checks of a pull request's head: check runs, as GitHub Actions makes, and the older commit statuses.

import * as z from 'zod';
import type { PullRequest } from '../../protocol/task.ts';

export const CHECK_FIELDS = `__typename
  ... on CheckRun {
    id databaseId name conclusion detailsUrl title summary
    checkSuite { status workflowRun { event workflow { name } } }
  }
  ... on StatusContext { id context state targetUrl description createdAt }`;

export interface Check {
  /** Each run of a check has its own. */
  id: string;
  name: string;
  /** Runs that share this are of one check, and only the one with the highest `order` counts. */
  key: string;
  order: number;
  outcome: 'pending' | 'passed' | 'failed' | 'cancelled';
  url: string | null;
  summary: string;
  /** For GitHub Actions, which has a log. */
  job: number | null;
  /** Other jobs of its workflow still run, so gh may not give its log yet. */
  awaitsOthers: boolean;
}

const OUTCOMES: Record<string, Check['outcome']> = {
  SUCCESS: 'passed',
  NEUTRAL: 'passed',
  SKIPPED: 'passed',
  FAILURE: 'failed',
  ERROR: 'failed',
  TIMED_OUT: 'failed',
  STARTUP_FAILURE: 'failed',
  ACTION_REQUIRED: 'failed',
  CANCELLED: 'cancelled',
};

const text = z.string().nullable();

const checkRun = z
  .object({
    __typename: z.literal('CheckRun'),
    id: z.string(),
    databaseId: z.number().nullable(),
    name: z.string(),
    conclusion: text,
    detailsUrl: text,
    title: text,
    summary: text,
    checkSuite: z.object({
      status: z.string(),
      workflowRun: z.object({ event: z.string(), workflow: z.object({ name: z.string() }) }).nullable(),
    }),
  })
  .transform(({ id, databaseId, name, conclusion, detailsUrl, title, summary, checkSuite }): Check => {
    const { workflowRun, status } = checkSuite;
    const fullName = workflowRun ? `${workflowRun.workflow.name} / ${name}` : name;
    return {
      id,
      name: fullName,
      key: `run ${workflowRun?.event} ${fullName}`,
      order: databaseId ?? 0,
      outcome: (conclusion && OUTCOMES[conclusion]) || 'pending',
      url: detailsUrl,
      summary: [title, summary].filter(Boolean).join('\n'),
      job: workflowRun && databaseId,
      awaitsOthers: workflowRun !== null && status !== 'COMPLETED',
    };
  });

const commitStatus = z
  .object({
    __typename: z.literal('StatusContext'),
    id: z.string(),
    context: z.string(),
    state: z.string(),
    targetUrl: text,
    description: text,
    createdAt: z.string(),
  })
  .transform(
    ({ id, context, state, targetUrl, description, createdAt }): Check => ({
      id: `${id} ${createdAt}`,
      name: context,
      key: `status ${context}`,
      order: Date.parse(createdAt),
      outcome: OUTCOMES[state] ?? 'pending',
      url: targetUrl,
      summary: description ?? '',
      job: null,
      awaitsOthers: false,
    }),
  );

export const check = z.union([checkRun, commitStatus]);

export const latestRuns = (checks: Check[]): Check[] => [
  ...new Map(checks.toSorted((a, b) => a.order - b.order).map((run) => [run.key, run])).values(),
];

/** A cancelled check has not passed, though it has nothing to tell an agent. */
export function verdictOf(checks: Check[]): PullRequest['checks'] {
  const any = (wanted: Check['outcome']) => checks.some(({ outcome }) => outcome === wanted);
  if (any('failed')) return 'failed';
  if (any('pending')) return 'pending';
  if (any('cancelled')) return 'failed';
  return checks.length > 0 ? 'passed' : 'none';
}
