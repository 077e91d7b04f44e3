// Without its hooks, Gemini CLI tells nobody which conversation it is in. Its files show how one led to the next.

import { realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { processes } from '../../platform/processes.ts';
import type { AgentContext, Job } from '../adapter.ts';
import { headOf, jsonIn, namesIn } from '../logs/peek.ts';
import { readLog } from '../signals/log-tail.ts';
import { field, isoTime, matches, text } from '../signals/payload.ts';
import { findLog } from './log.ts';
import { homeOf } from './start-up.ts';

/** A new conversation starts this soon after /clear, with the user's hooks run in between. */
const CLEARING_MS = 10_000;

/** After this long, a conversation that gave no sign of having loaded is taken to have. */
const LONGEST_LOADING_MS = 30_000;

/** It takes no keys until it has drawn what it loaded. */
const DRAWING_MS = 500;

/** How many of the latest imports may be a pane's own. */
const IMPORTS = 5;

const headerField = (head: string, name: string) => new RegExp(`"${name}":"([^"]+)"`).exec(head)?.[1];

const lastClears = new Map<string, { changedAt: number; byConversation: Map<string | undefined, unknown> }>();

/** The /clear that was a conversation's last prompt, from the project's list of all prompts. That seldom changes. */
function lastClear(path: string, conversation: string): unknown {
  const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (lastClears.get(path)?.changedAt !== changedAt) {
    const prompts = [jsonIn(path)].flat();
    const clears = prompts.map((prompt) => {
      const cleared = matches(prompt, 'message', /^\/(clear|new)\b/);
      return [text(prompt, 'sessionId'), cleared ? prompt : undefined] as const;
    });
    lastClears.set(path, { changedAt, byConversation: new Map(clears) });
  }
  return lastClears.get(path)?.byConversation.get(conversation);
}

function afterClear(id: string, log: string, since: number): string | undefined {
  const chats = dirname(log);
  const time = text(lastClear(join(chats, '..', 'logs.json'), id), 'timestamp');
  if (!time) return undefined;
  const clearedAt = Date.parse(time);
  // One that was cleared once may have been resumed since.
  const writtenAt = statSync(log, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (!(clearedAt >= since) || writtenAt > clearedAt + CLEARING_MS) return undefined;
  const firstName = `session-${time.slice(0, 16).replace(':', '-')}`;
  const [next] = namesIn(chats)
    .filter((name) => name >= firstName && name.startsWith('session-'))
    .map((name) => headOf(join(chats, name)))
    .flatMap((head) => {
      const startTime = headerField(head, 'startTime');
      return startTime ? { head, delay: Date.parse(startTime) - clearedAt } : [];
    })
    .filter(({ delay }) => delay >= 0 && delay < CLEARING_MS)
    .sort((a, b) => a.delay - b.delay);
  return next && headerField(next.head, 'sessionId');
}

/** A fork's first message names the file that it was made from. */
function importOf(file: string, { cwd, env }: AgentContext): string | undefined {
  const slugs = field(jsonIn(join(homeOf(env), 'projects.json')), 'projects') as Record<string, string> | undefined;
  const chats = join(homeOf(env), 'tmp', `${slugs?.[realpathSync(cwd)]}`, 'chats');
  const head = namesIn(chats)
    .filter((name) => /^session-\d{13}-/.test(name))
    .slice(-IMPORTS)
    .map((name) => headOf(join(chats, name)))
    .findLast((head) => head.includes(JSON.stringify(`Imported session from ${file}`)));
  return head && headerField(head, 'sessionId');
}

export function findConversation(place: AgentContext, { pid, since, known }: Job): string | null {
  if (known) return (known.log && afterClear(known.id, known.log, since)) ?? null;
  const words = processes.arguments(pid).join('\0');
  const file = /\0--session-file[=\0]([^\0]+)/.exec(words)?.[1];
  const chosen = /\0(?:-r|--resume|--session-id)[=\0]([\da-f-]{36})/.exec(words)?.[1];
  return (file ? importOf(file, place) : chosen) ?? null;
}

/** Its title says ready before a saved conversation has loaded, and a prompt that is sent then is lost. */
export function isLoading(place: AgentContext, job: Job): boolean {
  const continues = processes.arguments(job.pid).some((word) => /^(-r|--resume|--session-file)(=|$)/.test(word));
  if (!continues || Date.now() - job.since > LONGEST_LOADING_MS) return false;
  const id = job.known?.id ?? findConversation(place, job);
  const path = id && findLog(id, place);
  if (!path) return false;
  const { records } = readLog({ path, offset: 0 });
  const times = records.flatMap((record) => isoTime(record, '$set.lastUpdated') ?? []);
  return !times.some((at) => at >= job.since && at < Date.now() - DRAWING_MS);
}
