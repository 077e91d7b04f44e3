// Left at an empty prompt moves the conversation, as a fork, to a background process, and lists all that run there.
// Those processes inherit the launch's hooks. Each of Claude Code's processes keeps a file that says what it is.

import { join } from 'node:path';
import type { AgentContext, Job } from '../adapter.ts';
import { homeFolder } from '../logs/folders.ts';
import { jsonIn, namesIn } from '../logs/peek.ts';
import { field, matches, text } from '../signals/payload.ts';

const sessionsFolder = ({ env }: AgentContext) => join(homeFolder(env, 'CLAUDE_CONFIG_DIR', '.claude'), 'sessions');

const sessionOf = (place: AgentContext, { pid }: Job) => jsonIn(join(sessionsFolder(place), `${pid}.json`));

/** Only those files are read, since keys lie beside them. */
const allSessions = (place: AgentContext) =>
  namesIn(sessionsFolder(place))
    .filter((name) => /^\d+\.json$/.test(name))
    .map((name) => jsonIn(join(sessionsFolder(place), name)));

export function findConversation(place: AgentContext, job: Job): string | null {
  const own = sessionOf(place, job);
  const [started, parked] = [text(own, 'sessionId'), text(own, 'parkedJobId')];
  if (!parked) return job.known?.log ? null : (started ?? null);
  // A hook has since named one that was opened from the list.
  if (job.known?.log && job.known.id !== started) return null;
  const moved = allSessions(place).find((session) => text(session, 'jobId') === parked);
  return text(moved, 'sessionId') ?? null;
}

export function isShowing(payload: unknown, place: AgentContext, job: Job): boolean {
  if (!text(sessionOf(place, job), 'parkedJobId')) return true;
  // A process starts out of sight, and its file says so only a moment later.
  if (matches(payload, 'source', /^(startup|fork)$/)) return false;
  const conversation = text(payload, 'session_id');
  return allSessions(place).some(
    (session) => text(session, 'sessionId') === conversation && text(session, 'jobId') && !field(session, 'unwatched'),
  );
}
