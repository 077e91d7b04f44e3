import { homedir } from 'node:os';
import type { Pane } from '../../protocol/pane.ts';
import type { State } from '../../protocol/state.ts';
import { withTilde } from '../../protocol/text.ts';
import { stateLabel } from './chrome/labels.ts';
import type { Span } from './chrome/line.ts';

const HINT_MS = 4000;
const EVENTS_KEPT = 3;

export interface PaneEvent {
  at: string;
  name: string;
  what: Span;
}

function whatHappened(before: Pane | undefined, after: Pane | undefined): Span | null {
  if (!before) return ['started'];
  if (!after) return ['closed', 'dim'];
  if (before.agent && !after.agent)
    return after.crashed ? [`${before.agent} crashed`, 'failure'] : [`${before.agent} exited`, 'dim'];
  const label = stateLabel(after);
  return label[0] === stateLabel(before)[0] || after.state === 'unknown' ? null : label;
}

const shown = (message: string) => withTilde(message, homedir());

/** What the user is told: errors until they are dismissed, a hint for a moment, and the latest events. */
export class Notices {
  /** Newest first, like `events`. */
  errors: string[] = [];
  events: PaneEvent[] = [];
  hint: string | null = null;
  #hintTimer: NodeJS.Timeout | undefined;

  constructor(private readonly changed: () => void) {}

  fail(message: string): void {
    this.#withdraw(message);
    this.errors = [shown(message), ...this.errors];
    this.changed();
  }

  dismiss(): void {
    this.errors = this.errors.slice(1);
    this.changed();
  }

  tell(hint: string | null): void {
    clearTimeout(this.#hintTimer);
    if (hint !== null) this.#hintTimer = setTimeout(() => this.tell(null), HINT_MS);
    this.hint = hint && shown(hint);
    this.changed();
  }

  /** Takes in a change of state. */
  follow(before: State, after: State): void {
    for (const id of before.panes === after.panes ? [] : Object.keys({ ...before.panes, ...after.panes })) {
      const [was, is] = [before.panes[id], after.panes[id]];
      const what = was !== is && whatHappened(was, is);
      if (what) this.events.unshift({ at: new Date().toISOString(), name: (is ?? was)?.label ?? id, what });
    }
    this.events.splice(EVENTS_KEPT);

    for (const { id, message } of Object.values(before.problems)) {
      if (after.problems[id]?.message !== message) this.#withdraw(message);
    }
    for (const { id, message } of Object.values(after.problems)) {
      if (before.problems[id]?.message !== message) this.fail(message);
    }
  }

  #withdraw(message: string): void {
    this.errors = this.errors.filter((other) => other !== shown(message));
  }
}
