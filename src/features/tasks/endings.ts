// How a task's turn or its program ended, in words for the user.

import type { Tracker } from '../../agents/tracker.ts';
import { readText } from '../../panes/observe.ts';
import type { Pane } from '../../panes/pane.ts';
import { EXIT_UNKNOWN } from '../../protocol/pane.ts';
import { AFTER_RESET_MS } from '../prompts/obstacles.ts';
import type { TaskEvent } from './events.ts';
import type { TaskRecord } from './record.ts';
import { LOST } from './sandbox-panes.ts';

const LAST_LINES = 8;
const LONGEST_MESSAGE = 8000;

/** For a quota whose agent does not say when it resets. */
const QUOTA_RETRY_MS = 15 * 60_000;

/** A program that the system kills exits so. */
const KILLED = 137;

export type Ending = Extract<TaskEvent, { type: 'ended' }>;

const failed = (failure: string): Ending => ({ type: 'ended', failure });

/** What is said in a private pane is never stored, so it is left out here and below. */
export function turnEnding({ pane, verdict, tracked }: Tracker): Ending {
  const said = pane.record.private ? null : (verdict?.message ?? tracked.ending?.message ?? tracked.said);
  const message = said?.slice(0, LONGEST_MESSAGE) ?? null;
  if (verdict?.state !== 'failed') return { type: 'ended', failure: null, message };
  const because = (cause: string) => failed([cause, message].filter(Boolean).join(' '));
  if (verdict.reason !== 'quota') return because("The agent's turn failed.");
  const resetsAt = tracked.resetsAt && tracked.resetsAt > Date.now() ? tracked.resetsAt + AFTER_RESET_MS : undefined;
  return {
    ...because('The agent has run out of quota.'),
    retryAt: new Date(resetsAt ?? Date.now() + QUOTA_RETRY_MS).toISOString(),
  };
}

function limitOf({ record: { confinement } }: Pane, configuredMb: number): string {
  return confinement?.limits.within
    ? `the ${confinement.limits.memoryMb} MB of memory that it reserved in its group`
    : `its limit of ${configuredMb} MB of memory, which is tasks.memory_mb in config.toml`;
}

/** For a pane that has exited or gone. */
export async function programEnding(
  { agent, attended }: TaskRecord,
  pane: Pane | undefined,
  memoryMb: number,
): Promise<Ending> {
  const wasStopped = !pane || pane.record.stopping;
  // The user closes an attended task's panes as they would any other.
  if (attended && (wasStopped || pane.record.job === 'shell')) return { type: 'ended', failure: null };
  if (wasStopped) return failed('Its pane was stopped before it had finished.');
  const { exitCode, killedForMemory, confinement, sandbox } = pane.record;
  const lines = (await readText(pane, true)).split('\n').filter((line) => line.trim());
  const message = lines.slice(-LAST_LINES).join('\n').slice(-LONGEST_MESSAGE) || null;
  const shown = pane.record.private ? null : message;
  if (exitCode === 0 && !agent) return { type: 'ended', failure: null, message: shown };
  if (exitCode === EXIT_UNKNOWN) return failed('It ended unobserved, as when the machine goes down.');
  const lost = LOST.of(pane);
  if (lost && !killedForMemory) return failed(lost);
  const exited = `${agent ? 'The agent' : 'The command'} exited with code ${exitCode}.`;
  const mayHaveStarved = exitCode === KILLED && (confinement || sandbox);
  // A card has room for the first few words.
  const why = killedForMemory
    ? `Out of memory: it reached ${limitOf(pane, memoryMb)}. ${exited}`
    : `${exited}${mayHaveStarved ? ` It was killed, perhaps at ${limitOf(pane, memoryMb)}.` : ''}`;
  return failed([why, shown].filter(Boolean).join('\n'));
}
