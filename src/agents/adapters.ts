import type { Adapter } from './adapter.ts';
import { antigravity } from './antigravity/adapter.ts';
import { claude } from './claude/adapter.ts';
import { codex } from './codex/adapter.ts';
import { droid } from './droid/adapter.ts';
import { gemini } from './gemini/adapter.ts';
import { grok } from './grok/adapter.ts';
import { hermes } from './hermes/adapter.ts';
import { omp } from './omp/adapter.ts';
import { opencode } from './opencode/adapter.ts';
import { pi } from './pi/adapter.ts';

export const ADAPTERS: readonly Adapter[] = [
  claude,
  codex,
  opencode,
  pi,
  omp,
  gemini,
  antigravity,
  grok,
  droid,
  hermes,
];

export const AGENT_MARKERS = ADAPTERS.flatMap(({ markers }) => markers);
