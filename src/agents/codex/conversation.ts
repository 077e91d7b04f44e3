// One Codex can hold several conversations open, and no hook tells of moving between them before the next prompt.

import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { processes } from '../../platform/processes.ts';
import type { AgentContext, Job } from '../adapter.ts';
import { homeFolder } from '../logs/folders.ts';
import { headOf, namesIn, textIn } from '../logs/peek.ts';
import { idInName } from './reader.ts';

/** Each open conversation has a file here, also before it has a log. */
const LOCKS = 'thread-writer-locks';

const homeOf = ({ env }: AgentContext) => homeFolder(env, 'CODEX_HOME', '.codex');
const writtenAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isLog = (path: string) => /\/rollout-[^/]+\.jsonl$/.test(path);

/** Flags that add the start of the conversation's id to its usual title. One that the user has chosen is left alone. */
export function titleFlags(place: AgentContext, flags: string[]): string[] {
  const settings = [textIn(join(homeOf(place), 'config.toml')), ...flags];
  if (settings.some((setting) => setting.includes('terminal_title'))) return [];
  return ['-c', 'tui.terminal_title=["activity","thread-name","project","thread-id"]'];
}

function namedInTitle(place: AgentContext, { title }: Job): string | undefined {
  const start = /\| ([\da-f]{8}-[\da-f-]{15,27})(\.\.\.)?$/.exec(title)?.[1];
  const lock = start && namesIn(join(homeOf(place), LOCKS)).find((name) => name.startsWith(start));
  return lock && basename(lock, '.lock');
}

/** The one that was opened or written to last, besides its subagents'. */
function latestOpen({ pid }: Job): string | undefined {
  const files = processes.openFiles(pid).filter((path) => isLog(path) || path.includes(`/${LOCKS}/`));
  const idOf = (path: string) => (isLog(path) ? idInName(path) : basename(path, '.lock'));
  const subagents = files.filter((path) => isLog(path) && /source":{?"subagent"/.test(headOf(path))).map(idOf);
  return files
    .sort((a, b) => writtenAt(b) - writtenAt(a))
    .map(idOf)
    .find((id) => !subagents.includes(id));
}

export const findConversation = (place: AgentContext, job: Job): string | null =>
  namedInTitle(place, job) ?? latestOpen(job) ?? null;

/** It holds the log of an open conversation open. A rewind starts another, whose name sorts later. */
export const findLog = (conversation: string, _: AgentContext, { pid }: Job): string | null =>
  processes
    .openFiles(pid)
    .filter((path) => isLog(path) && idInName(path) === conversation)
    .sort()
    .at(-1) ?? null;
