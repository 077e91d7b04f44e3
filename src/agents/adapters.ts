import type { Adapter } from './adapter.ts';
import { claude } from './claude/adapter.ts';
import { codex } from './codex/adapter.ts';

export const ADAPTERS: readonly Adapter[] = [claude, codex];

export const AGENT_MARKERS = ADAPTERS.flatMap(({ markers }) => markers);
