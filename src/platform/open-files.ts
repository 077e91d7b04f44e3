// At the limit of open files everything fails in some other disguise, so a pane is refused well before it.

import { readdirSync } from 'node:fs';
import { PaddockError } from '../protocol/errors.ts';
import { descriptorLimit } from './syscalls.ts';

/** For clients' connections, and for the gits that run at once. */
const SPARE = 96;

/** A server with the most panes that it allows stays under this, so there is no need to count. */
const PLENTY = 10_000;

/** Replacing the keeper takes a copy of each of the `panes` that it holds. */
export function assertRoomForPane(panes: number): void {
  const limit = descriptorLimit();
  if (limit >= PLENTY || readdirSync('/dev/fd').length + panes + SPARE < limit) return;
  throw new PaddockError(
    'limit',
    `the server may have only ${limit} files open (\`ulimit -n\`). Stop some panes, or raise that limit, run \`paddock server stop\` and then \`paddock restore\`.`,
  );
}
