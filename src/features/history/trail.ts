// Keeps, in each pane's record, what it would take to bring the pane back: its directory, its agent and conversation.

import { basename } from 'node:path';
import type { Adapter } from '../../agents/adapter.ts';
import type { AgentPane } from '../../agents/agents.ts';
import { placeOf } from '../../agents/listening/place.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Trail } from '../../panes/record.ts';
import { ancestry, isInteractiveShell, processes } from '../../platform/processes.ts';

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

function shellDirectory({ pty }: Pane): string {
  for (const { pid } of ancestry(pty?.foreground ?? 0)) {
    if (isInteractiveShell(processes.arguments(pid))) return processes.cwd(pid);
  }
  return '';
}

/** The flags of an agent that was typed into a shell. */
function typedFlags(adapter: Adapter, pid: number): string[] {
  const words = processes.arguments(pid);
  const names = [adapter.command, ...(adapter.processNames ?? [])];
  const program = words.findIndex((word) => names.includes(basename(word).replace(/\.\w+$/, '')));
  return program === -1 ? [] : words.slice(program + 1);
}

export class TrailKeeper {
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
    pane.on('resumed', () => this.#startGrace());
    pane.on('closed', () => [this.#grace, ...this.#looks].forEach(clearTimeout));
  }

  #update(fields: Partial<Trail>): void {
    const { pane } = this.agentPane;
    const trail = { ...pane.record.trail, ...fields };
    if (JSON.stringify(trail) !== JSON.stringify(pane.record.trail)) pane.change({ trail });
  }

  #wasAsked(code: number | null): boolean {
    return Date.now() - this.#askedAt < ASKED_MS && !SIGNALLED.includes(code ?? 0);
  }

  #followAgent(): void {
    const { pane, tracker } = this.agentPane;
    const { trail, job, launched } = pane.record;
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
    const { exitCode, trail, restorable } = this.agentPane.pane.record;
    if (exitCode === null || trail.state !== 'running' || restorable) return;
    this.#update({ state: this.#wasAsked(exitCode) ? 'left' : 'ended' });
    this.#startGrace();
  }

  #startGrace(): void {
    clearTimeout(this.#grace);
    this.#grace = setTimeout(() => this.#endGrace(), GRACE_MS);
  }

  #endGrace(): void {
    const { trail, restorable } = this.agentPane.pane.record;
    if (restorable) return;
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
