import type { Summaries } from '../../git/summary.ts';
import type { Pane } from '../../panes/pane.ts';
import { processes } from '../../platform/processes.ts';
import { isInteractiveShell } from '../../platform/programs.ts';
import type { Whereabouts } from '../../protocol/contract/panes.ts';

/** The directory that a pane's foreground job is in, or else the one that the pane started in. */
export const currentDirectory = ({ pty, record }: Pane): string =>
  (!record.sandbox && processes.cwd(pty?.foreground ?? 0)) || record.cwd;

export async function whereabouts(pane: Pane, summaries: Summaries): Promise<Whereabouts> {
  const { record, hasProcesses, pty } = pane;
  const leader = hasProcesses ? processes.one(pty?.foreground ?? 0) : undefined;
  const atPrompt = leader?.parent === record.pid && isInteractiveShell(processes.arguments(leader.pid));
  const cwd = currentDirectory(pane);
  const busy = hasProcesses && !(atPrompt && !processes.hasChildren(leader.pid));
  return { cwd, program: leader?.name ?? null, busy, git: await summaries.of(cwd) };
}
