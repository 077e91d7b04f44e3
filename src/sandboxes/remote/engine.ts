import type { Duplex } from 'node:stream';
import type { Environment } from '../../platform/programs.ts';
import type { TaskSettings } from '../../protocol/config.ts';
import type { SandboxSpec, Workspace } from '../sandbox.ts';

/** One container, as plain data by which any process can find it. */
export interface Site<Place = unknown> {
  place: Place;
  instance: string;
  name: string;
  workspace: Workspace | null;
  /** It does one short job for Paddock, and runs nothing of a person's or an agent's. */
  helper: boolean;
}

export interface Ending {
  cause: string;
  forMemory: boolean;
}

/** A container's first process. It collects orphans, and ends at once when it is told to. */
export const IDLE = ['/bin/sh', '-c', 'trap exit TERM; while :; do sleep 3600 & wait; done'];

/**
 * Something that runs containers elsewhere. It only starts them, runs a command in them, and keeps their workspaces.
 * A `Place` says which cluster or account, and holds no secret. Every error names its cause and the fix.
 */
export interface Engine<Place = unknown> {
  locate(settings: TaskSettings, env: Environment): Place;
  /** Throws if it does not answer. It makes nothing. */
  reach(site: Site<Place>): Promise<void>;
  /** Returns once the container is running `IDLE`, with a folder that it can write at each mount. */
  start(site: Site<Place>, box: SandboxSpec): Promise<void>;
  /** Its input and output. If the command fails, the stream's error is what it printed on stderr. */
  exec(site: Site<Place>, command: string[]): Promise<Duplex>;
  /** Null while it runs. */
  ending(site: Site<Place>): Promise<Ending | null>;
  remove(site: Site<Place>): Promise<void>;
  /** Deletes a workspace. */
  discard(place: Place, workspace: string): Promise<void>;
  /** For an engine that may fail to close a network: whether this container's is closed. */
  isSealed?(site: Site<Place>, box: SandboxSpec): Promise<boolean>;
  /** What to tell the user if it is not, or null if they have accepted that. */
  refusalUnsealed?(settings: TaskSettings): string | null;
  /** Whether it gives agents their keys itself. */
  hasKeys?(settings: TaskSettings): boolean;
}
