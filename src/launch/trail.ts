// Keeps, for each pane, what it would take to bring the pane back: its directory, its agent and conversation.

import { basename } from 'node:path';
import type { Adapter } from '../agents/adapter.ts';
import type { AgentPane, Agents } from '../agents/agents.ts';
import type { LastAgent, Life } from '../agents/last-agent.ts';
import { placeOf } from '../agents/listening/place.ts';
import { PaneNote } from '../panes/note.ts';
import type { Pane } from '../panes/pane.ts';
import type { PaneRecord } from '../panes/record.ts';
import { isManaged } from '../panes/record.ts';
import { ancestry, processes } from '../platform/processes.ts';
import { isInteractiveShell } from '../platform/programs.ts';

/**
 * At a shutdown programs end before the server does, which then sees them end. So one that ends unasked still counts
 * as running for this long.
 */
const GRACE_MS = 120_000;

/** A program that ends this soon after Enter, Ctrl-C or Ctrl-D was asked to, unless a signal ended it. */
const ASKED_MS = 15_000;
const ASKING_KEY = /[\r\x03\x04]|\x1b\[(13|99|100)[;:u]/;
const SIGNALLED = [129, 137, 143];

/** When to look where a shell is, after a line was typed. */
const LOOKS_MS = [100, 2000];

/** What it would take to bring a pane back. */
export interface Trail {
  state: Life;
  /** Where its shell was last seen. */
  directory?: string;
  agent?: LastAgent | undefined;
}

export const TRAIL = new PaneNote<Trail>('trail', (trail) => ({ ...trail, agent: undefined }));

export const trailOf = (pane: Pick<Pane, 'record'>): Trail => TRAIL.of(pane) ?? { state: 'running' };

/** Where its agent works, or else where it was started. */
export function directoryOf(pane: Pane): string {
  const { agent } = trailOf(pane);
  return agent?.state === 'running' ? agent.cwd : pane.record.cwd;
}

/** Of a pane whose processes have gone while no server ran. */
export function canRestore(record: PaneRecord, afterReboot: boolean): boolean {
  const { state, agent } = trailOf({ record });
  const wentDown = record.exitCode === null || (afterReboot && state === 'ended');
  // Tasks and assistants start their own panes again.
  if (!wentDown || isManaged(record) || record.assistant || record.plainHost) return false;
  return record.job !== 'command' || (agent !== undefined && agent.state !== 'left');
}

function shellDirectory({ pty }: Pane): string {
  for (const { pid } of ancestry(pty?.foreground ?? 0)) {
    if (isInteractiveShell(processes.arguments(pid))) return processes.cwd(pid);
  }
  return '';
}

/** The flags of an agent that was typed into a shell. */
function typedFlags(adapter: Adapter, pid: number): string[] {
  const words = processes.arguments(pid);
  const program = words.findIndex((word) => basename(word).replace(/\.\w+$/, '') === adapter.command);
  return program === -1 ? [] : words.slice(program + 1);
}

export function keepTrails(agents: Agents): void {
  agents.on('watching', (agentPane) => new TrailKeeper(agentPane));
}

class TrailKeeper {
  #askedAt = 0;
  #turnWhenAsked = 0;
  #grace: NodeJS.Timeout | undefined;
  #looks: NodeJS.Timeout[] = [];

  constructor(private readonly agentPane: AgentPane) {
    const { pane, tracker } = agentPane;
    tracker.on('changed', () => this.#followAgent());
    pane.on('typed', (bytes) => this.#typed(bytes));
    pane.on('changed', () => this.#followExit());
    pane.on('parked', () => this.#look());
    pane.on('reused', () => TRAIL.set(pane, undefined));
    pane.on('resumed', () => this.#startGrace());
    pane.on('closed', () => [this.#grace, ...this.#looks].forEach(clearTimeout));
  }

  #update(fields: Partial<Trail>): void {
    const { pane } = this.agentPane;
    const trail = { ...trailOf(pane), ...fields };
    if (JSON.stringify(trail) !== JSON.stringify(trailOf(pane))) TRAIL.set(pane, trail);
  }

  #wasAsked(code: number | null): boolean {
    return Date.now() - this.#askedAt < ASKED_MS && !SIGNALLED.includes(code ?? 0);
  }

  #followAgent(): void {
    const { pane, tracker } = this.agentPane;
    const { job, launched } = pane.record;
    const trail = trailOf(pane);
    const { tracked, adapter, followed } = tracker;
    if (pane.record.restorable || (pane.record.sandbox && job !== 'agent')) return;
    if (tracked.agent === null || !(adapter || job === 'agent')) {
      if (trail.agent?.state !== 'running') return;
      this.#update({ agent: { ...trail.agent, state: this.#wasAsked(pane.lastJobCode) ? 'left' : 'ended' } });
      this.#startGrace();
      return;
    }
    // That key was a prompt.
    if (tracked.turn.acted && tracked.turn.number !== this.#turnWhenAsked) this.#askedAt = 0;
    const same = trail.agent?.state === 'running' && trail.agent.since === tracked.since ? trail.agent : undefined;
    const conversation = tracked.conversation?.id ?? same?.conversation ?? null;
    if (same?.conversation === conversation) return;
    // That key chose another conversation.
    if (same?.conversation) this.#askedAt = 0;
    const { cwd, env: variables } = placeOf(tracker);
    const own = job === 'agent' ? launched : null;
    const flags = own?.flags ?? typedFlags(adapter as Adapter, followed.group);
    const start = same ?? {
      id: own?.agent ?? tracked.agent,
      flags,
      model: own?.model,
      forkOf: own?.forkOf,
      variables,
      cwd,
    };
    const first = same?.first ?? conversation;
    this.#update({ agent: { ...start, since: tracked.since, conversation, first, state: 'running' } });
  }

  #followExit(): void {
    const { pane } = this.agentPane;
    const { exitCode, restorable } = pane.record;
    if (exitCode === null || trailOf(pane).state !== 'running' || restorable) return;
    this.#update({ state: this.#wasAsked(exitCode) ? 'left' : 'ended' });
    this.#startGrace();
  }

  #startGrace(): void {
    clearTimeout(this.#grace);
    this.#grace = setTimeout(() => this.#endGrace(), GRACE_MS);
  }

  #endGrace(): void {
    const { pane } = this.agentPane;
    const trail = trailOf(pane);
    if (pane.record.restorable) return;
    if (trail.state === 'ended') this.#update({ state: 'left' });
    if (trail.agent?.state === 'ended') this.#update({ agent: { ...trail.agent, state: 'left' } });
  }

  #typed(bytes: Uint8Array): void {
    const { pane, tracker } = this.agentPane;
    if (!ASKING_KEY.test(String.fromCharCode(...bytes.subarray(-16)))) return;
    [this.#askedAt, this.#turnWhenAsked] = [Date.now(), tracker.tracked.turn.number];
    if (pane.record.job !== 'shell' || tracker.tracked.agent !== null) return;
    // The user has moved on to the shell.
    this.#endGrace();
    this.#looks.forEach(clearTimeout);
    this.#looks = LOOKS_MS.map((delay) => setTimeout(() => this.#look(), delay));
  }

  #look(): void {
    const { pane } = this.agentPane;
    const directory = pane.record.job === 'shell' && pane.running && shellDirectory(pane);
    if (directory) this.#update({ directory });
  }
}
