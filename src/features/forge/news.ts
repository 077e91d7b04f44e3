import { hasCode, messageOf } from '../../protocol/errors.ts';
import type { Check } from './checks.ts';
import { readComments } from './comments.ts';
import { describeComment, describeFailure, feedbackText } from './feedback.ts';
import type { GhContext } from './gh.ts';
import { readFailedLog } from './logs.ts';
import type { OpenedPullRequest } from './opening.ts';
import type { PullRequestStatus } from './statuses.ts';

/** When many jobs fail together it is mostly for one reason, and each log costs a call. */
const MOST_LOGS = 3;

/** What is kept of a pull request from one look to the next. */
export interface Followed extends Pick<OpenedPullRequest, 'id' | 'host' | 'source'> {
  /** The ids of the comments and the failed runs that have been reported. */
  reported: string[];
  /** As it was when the comments were last read. */
  activity: PullRequestStatus['activity'];
}

/** A log may have expired, and that the check failed is news even so. */
function logOf(context: GhContext, host: string, repository: string, { job }: Check): Promise<string> | string {
  if (job === null) return '';
  return readFailedLog(context, host, repository, job).catch((error) => {
    if (hasCode(error, 'limit')) throw error;
    return `Its log could not be read. ${messageOf(error)}`;
  });
}

/** The failed checks and the comments that have not been reported yet. It makes no call if there can be none. */
export async function readNews(
  context: GhContext,
  followed: Followed,
  { summary, repository, failedChecks, activity }: PullRequestStatus,
): Promise<{ followed: Followed; feedback?: string | undefined }> {
  const { id, host, reported } = followed;
  const isNew = ({ id }: { id: string }) => !reported.includes(id);
  const comments = activity === followed.activity ? [] : (await readComments(context, host, id)).filter(isNew);
  const failures = failedChecks.filter((check) => isNew(check) && !check.awaitsOthers);
  const withLogs = failures.filter(({ job }) => job !== null).slice(0, MOST_LOGS);
  const items: string[] = [];
  for (const check of failures)
    items.push(describeFailure(check, withLogs.includes(check) ? await logOf(context, host, repository, check) : ''));
  items.push(...comments.map(describeComment));
  return {
    followed: { ...followed, activity, reported: [...reported, ...[...failures, ...comments].map(({ id }) => id)] },
    feedback: feedbackText(summary.url, items),
  };
}
