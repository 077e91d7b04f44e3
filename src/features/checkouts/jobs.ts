// A set-up or a check: a line for `sh` that runs to its end in a pane, with nobody there.

import { readText, waitFor } from '../../panes/observe.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { EXIT_UNKNOWN } from '../../protocol/pane.ts';

/** An agent gets this much of a failure, which must also fit in a variable and in a task's record. */
const KEPT = { lines: 100, characters: 8000 };

/** As `timeout` exits. */
const TIMED_OUT = 124;

const NO_INPUT = 'exec </dev/null\n';

/** `stopped` is by the user, and `lost` with the machine. `output` is the end of what it printed, and how it ended. */
export type JobEnding = 'stopped' | 'lost' | { exitCode: number; output: string };

/** With a terminal to read, a test runner would watch for changes, and an installer ask questions. */
export const withoutInput = (line: string): string => `${NO_INPUT}${line}`;

/** To launch `script`, which runs the user's `line` among steps of Paddock's that lists have no room for. */
export const shellJob = (line: string, script = line): { args: string[]; shownCommand: string[] } => ({
  args: ['/bin/sh', '-c', script],
  shownCommand: ['/bin/sh', '-c', line.startsWith(NO_INPUT) ? line.slice(NO_INPUT.length) : line],
});

/** Null for one that an earlier server did not get to start, or that has gone. */
export function startedPane(panes: Panes, id: string | null): Pane | null {
  const pane = panes.get(id);
  return pane?.record.pid && !pane.record.stopping ? pane : null;
}

async function lastWords(pane: Pane): Promise<string> {
  const lines = (await readText(pane, true)).trimEnd().split('\n');
  return lines.slice(-KEPT.lines).join('\n').slice(-KEPT.characters).trim();
}

export async function jobEnding(panes: Panes, pane: Pane, minutes: number, signal: AbortSignal): Promise<JobEnding> {
  signal.throwIfAborted();
  let isLate = false;
  const timer = setTimeout(
    () => {
      isLate = pane.running;
      if (isLate) panes.end(pane).catch(console.error);
    },
    Date.parse(pane.record.createdAt) + minutes * 60_000 - Date.now(),
  );
  const { exitCode } = await waitFor(pane, { exit: true }, signal).finally(() => clearTimeout(timer));
  if (pane.record.stopping || exitCode === null) return 'stopped';
  if (exitCode === EXIT_UNKNOWN && !isLate) return 'lost';
  const how = isLate
    ? `It was ended after ${minutes} minutes, which is tasks.check_minutes in config.toml.`
    : exitCode !== 0 && `It exited with code ${exitCode}.`;
  return { exitCode: isLate ? TIMED_OUT : exitCode, output: [await lastWords(pane), how].filter(Boolean).join('\n') };
}
