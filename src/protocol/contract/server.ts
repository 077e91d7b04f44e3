import * as z from 'zod';
import type { Problem } from '../state.ts';
import { ANYONE, userOnly } from './access.ts';
import { absolutePath, procedure } from './common.ts';

export interface ServerStatus {
  pid: number;
  keeperPid: number | null;
  version: string;
  /** Tells builds of one version apart. */
  build: string;
  socket: string;
  panes: number;
  problems: Problem[];
}

// These three keep their form in every protocol version, so that any CLI can replace any server.
export const server = {
  status: procedure<ServerStatus>(ANYONE)({}),
  /** The server exits, and the keeper starts the build that was installed last. */
  restart: procedure(userOnly('restart the server'))({}),
  stop: procedure(userOnly('stop the server'))({}),
};

export const web = {
  /** Starts the web server if need be, and gives a single-use sign-in link to the workspace that holds `path`. */
  link: procedure<{ url: string }>(userOnly('sign in to the web workspace'))({
    path: absolutePath.optional(),
    port: z.int().min(0).max(65535).optional(),
  }),
};
