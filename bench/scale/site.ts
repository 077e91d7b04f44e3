import type { Api } from '../../src/protocol/contract/index.ts';
import type { Paddock } from '../multiplexers/paddock.ts';
import type { Scratch } from '../rig/scratch.ts';

/** How often each work is done. */
export const TRIES = 3;

/** A filled instance. */
export interface Site {
  paddock: Paddock;
  scratch: Scratch;
  api: Api;
  /** The first project, which has the checkouts, the tasks and the mail. */
  project: string;
  /** Another connection, with a pane's rights. */
  dialAs(credential: string): Promise<Api>;
  /** Takes one sample of a work, in milliseconds. */
  record(work: string, ms: number): void;
}
