// An SSH agent's socket ends with its login, and panes outlive that. So they get a link, which follows the user.

import { once } from 'node:events';
import { existsSync, mkdirSync, readlinkSync, realpathSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { isThere } from './paths.ts';
import { pointLink } from './symlink.ts';

/** The shorter of the systems' limits on the path of a socket. */
const LONGEST_PATH = 103;

const answers = (path: string): Promise<boolean> => {
  const socket = connect(path);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
};

/**
 * Offers an agent to all panes, and gives the path that the caller's own panes should get. A new SSH login takes
 * the link even from a socket that answers, since a login whose network has gone stays for hours. Anyone else with
 * another agent means to use that one, and keeps it.
 */
export async function offerSshAgent(link: string, socket: string, { overSsh }: { overSsh: boolean }): Promise<string> {
  if (socket === link || Buffer.byteLength(link) > LONGEST_PATH) return socket;
  if (!(await answers(socket))) return existsSync(link) ? link : socket;
  // Start-up files may point a link of the user's own at this one, and then the two would lead to each other.
  const real = realpathSync.native(socket);
  if (isThere(link) && readlinkSync(link) === real) return link;
  if (!overSsh && (await answers(link))) return socket;
  mkdirSync(dirname(link), { recursive: true, mode: 0o700 });
  pointLink(link, real);
  return link;
}
