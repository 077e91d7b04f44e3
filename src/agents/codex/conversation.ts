import { statSync } from 'node:fs';
import { processes } from '../../platform/processes.ts';
import type { Job, Place } from '../adapter.ts';
import { headOf } from '../logs/peek.ts';
import { idInName } from './reader.ts';

const writtenAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Until a hook names it, it is the latest of the logs that Codex holds open, besides its subagents'. */
export function findConversation(_: Place, { pid, known }: Job): string | null {
  if (known?.log) return null;
  const [log = ''] = processes
    .openFiles(pid)
    .filter((path) => /\/rollout-[^/]+\.jsonl$/.test(path) && !/source":{?"subagent"/.test(headOf(path)))
    .sort((a, b) => writtenAt(b) - writtenAt(a));
  return idInName(log) ?? null;
}
