import type { TaskSettings } from '../protocol/config.ts';
import type { SandboxKind } from '../protocol/task.ts';
import { bwrap } from './bwrap/sandbox.ts';
import { docker } from './docker/sandbox.ts';
import { host } from './host/sandbox.ts';
import { REMOTE_SANDBOXES } from './remote/sandbox.ts';
import type { Sandbox } from './sandbox.ts';

export const SANDBOXES: Record<SandboxKind, Sandbox> = { bwrap, docker, ...REMOTE_SANDBOXES, host };

/** The table of a kind's own settings, if the user has one. */
export const ownSettings = (kind: SandboxKind, settings: TaskSettings): object | undefined =>
  (settings as Partial<Record<SandboxKind, object>>)[kind];

export const DEFAULT_KIND: SandboxKind = process.platform === 'linux' ? 'bwrap' : 'docker';
