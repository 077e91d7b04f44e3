import type { SandboxKind } from '../protocol/task.ts';
import { bwrap } from './bwrap/sandbox.ts';
import { docker } from './docker/sandbox.ts';
import { host } from './host/sandbox.ts';
import type { Sandbox } from './sandbox.ts';

export const SANDBOXES: Record<SandboxKind, Sandbox> = { bwrap, docker, host };

export const DEFAULT_KIND: SandboxKind = process.platform === 'linux' ? 'bwrap' : 'docker';
