import type { Client } from '../../client/client.ts';
import { isInteractiveShell } from '../../platform/programs.ts';
import { EXIT_UNKNOWN, type Pane } from '../../protocol/pane.ts';

/** By SIGHUP, SIGKILL or SIGTERM. The user should see that, and what the shell had on its screen. */
const ENDED_FROM_OUTSIDE = [EXIT_UNKNOWN, 129, 137, 143];

export const isShell = ({ command, sandbox }: Pane): boolean =>
  isInteractiveShell(command) || sandbox?.role === 'inspect' || sandbox?.role === 'take-over';

export const isLeftShell = (pane: Pane): boolean =>
  pane.exitCode !== null && !pane.restorable && !ENDED_FROM_OUTSIDE.includes(pane.exitCode) && isShell(pane);

const closing = new WeakSet<Pane>();

/** Closes those of some panes that are shells which the user has left. */
export function closeLeftShells(client: Client, ids: string[]): void {
  const { panes } = client.getSnapshot().state;
  for (const pane of ids.flatMap((id) => panes[id] ?? [])) {
    if (!isLeftShell(pane) || closing.has(pane)) continue;
    closing.add(pane);
    // Another terminal may have been first.
    closeUnlessNeeded(client, pane).catch(() => {});
  }
}

/** A tmux server or an ssh-agent that the shell started would end with its pane. */
async function closeUnlessNeeded({ api }: Client, { id: pane }: Pane): Promise<void> {
  if ((await api.panes.daemons({ panes: [pane] })).length === 0) await api.panes.stop({ pane });
}
