// Waits for a waking agent's prompt box, and types into it what was held meanwhile.

import { setTimeout as delay } from 'node:timers/promises';
import type { AgentPane } from '../../agents/agents.ts';
import { lookAtBox } from '../../agents/listening/box.ts';
import { screenText } from '../../panes/observe.ts';
import { InputDecoder } from '../../protocol/input-decoder.ts';
import { BRACKETED_PASTE } from '../../protocol/input-modes.ts';
import { isAtRest } from '../../protocol/pane.ts';
import { SETTLE_MS } from '../prompts/obstacles.ts';

/** How often the screen is looked at: while keys are held, and while the user deals with a dialog. */
const LOOK_MS = { starting: 30, inDialog: 300 };

/** A screen with no prompt box is taken for a dialog once it has been still for this long, or has taken this long. */
const DIALOG_MS = { still: 5000, inAll: 30_000 };

/** Agents take keys that come at once for a paste, and an Enter or an Escape among them for part of it. */
const GAP_MS = { key: 10, aroundEnter: 250 };

const LONGEST_KEY = 16;

function needsGap(bytes: Uint8Array): boolean {
  const last = new InputDecoder().decode(Buffer.from(bytes.subarray(-LONGEST_KEY)), { flush: true }).at(-1);
  return last?.type === 'key' && (last.name === 'Enter' || last.name === 'Escape');
}

export class Arrival {
  readonly #startedAt = Date.now();
  /** Another attempt to wake it has another wrapper. */
  readonly #pid: number;
  #drawnAt = Date.now();

  /** `onDialog` is told when the keyboard goes back to the user, who has something to answer first. */
  constructor(
    private readonly agentPane: AgentPane,
    private readonly drewBox: boolean,
    private readonly onDialog: () => void,
  ) {
    this.#pid = agentPane.pane.record.pid;
  }

  /** True once the agent has all that was held. False if it has gone. */
  async complete(): Promise<boolean> {
    const { pane, listener } = this.agentPane;
    const { held } = pane;
    const noteOutput = () => {
      this.#drawnAt = Date.now();
    };
    pane.on('flowed', noteOutput);
    try {
      for (; this.#isThere; await delay(held.holding ? LOOK_MS.starting : LOOK_MS.inDialog)) {
        listener.readSignals();
        if (!this.#isThere) break;
        if (this.#isAtPrompt() && (await this.#handOver())) return true;
        if (!this.#isThere || !held.holding || !this.#showsDialog()) continue;
        held.holding = false;
        this.onDialog();
      }
      return false;
    } finally {
      pane.off('flowed', noteOutput);
    }
  }

  get #isThere(): boolean {
    const { pane } = this.agentPane;
    return !pane.closed && pane.hasProcesses && pane.record.pid === this.#pid && pane.record.job === 'agent';
  }

  get #isStill(): boolean {
    return Date.now() > this.#drawnAt + DIALOG_MS.still;
  }

  #isAtPrompt(): boolean {
    const { pane, tracker } = this.agentPane;
    const state = tracker.verdict?.state;
    // The user has got past a dialog, and nothing waits for the box.
    if (!pane.held.holding && !pane.held.next) return state !== 'unknown' && state !== 'blocked';
    if (Date.now() < Math.max(tracker.followed.state.since, tracker.typedAt) + SETTLE_MS) return false;
    const box = lookAtBox(tracker);
    if (typeof box === 'string') return !this.drewBox && isAtRest(state);
    // Some agents report nothing before their first turn.
    const isReady = isAtRest(state) || (state === 'unknown' && this.#isStill);
    return isReady && box.text === '' && pane.peek((engine) => engine.mode(BRACKETED_PASTE));
  }

  #showsDialog(): boolean {
    const { pane, tracker } = this.agentPane;
    if (tracker.verdict?.state === 'blocked' || Date.now() > this.#startedAt + DIALOG_MS.inAll) return true;
    return this.#isStill && screenText(pane).trim() !== '';
  }

  /** False if a request came up first, which those keys were not meant for. */
  async #handOver(): Promise<boolean> {
    const { held } = this.agentPane.pane;
    if (held.next) {
      // What is typed from now on goes behind them, and an Enter must not follow the last of them at once.
      held.holding = true;
      if (!(await this.#typeHeld())) return false;
      await delay(GAP_MS.aroundEnter);
      if (!(await this.#typeHeld())) return false;
    }
    held.holding = false;
    return true;
  }

  async #typeHeld(): Promise<boolean> {
    const { pane, tracker, listener } = this.agentPane;
    const { held } = pane;
    for (let encode = held.next; encode; encode = held.next) {
      const bytes = encode(pane.screen.engine);
      if (needsGap(bytes)) await delay(GAP_MS.aroundEnter);
      listener.readSignals();
      if (!this.#isThere || tracker.verdict?.state === 'blocked') return false;
      held.dropNext();
      pane.write(bytes);
      await delay(needsGap(bytes) ? GAP_MS.aroundEnter : GAP_MS.key);
    }
    return this.#isThere;
  }
}
