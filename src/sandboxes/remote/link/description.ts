import type { RemoteKind } from '../../../protocol/task.ts';
import type { Site } from '../engine.ts';
import type { Logs } from '../messages.ts';

/** In the sandbox's folder: made if it was killed for memory. */
export const MEMORY_MARK = 'out-of-memory';

/** In the sandbox's folder: why it ended before its command did. */
export const LOST = 'lost';

/** In the sandbox's folder: why the link is not connected, or nothing while it is. */
export const AWAY = 'away';

/** In the sandbox's folder: the script that starts a link with no command. It is copied to `due` while one runs. */
export const REJOIN = { script: 'rejoin.sh', due: 'rejoin-due.sh' };

export interface Description {
  kind: RemoteKind;
  site: Site;
  /** The sandbox's folder on this machine, and Paddock's own folder inside. */
  folder: string;
  inside: string;
  cwd: string;
  terminal: boolean;
  copies: { from: string; to: string }[];
  reports: string | null;
  logs: Logs | null;
}
