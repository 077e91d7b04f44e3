import { hasCode } from '../protocol/errors.ts';
import type { Pane } from '../protocol/pane.ts';
import type { Client } from './client.ts';
import { type ControlEvent, type ControlState, OBSERVING, type PaneAccess, reduceControl } from './control-reducer.ts';

/** A server that has not answered by now may or may not have given control. */
const ANSWER_MS = 3000;

export type ControlPhase = ControlState['phase'];

export interface ControlOptions {
  /** Goes on wanting a pane that another client has, and asks again when that lets go. */
  waits?: boolean;
  /** For a client that asks whenever a pane is selected. That alone is no use of the pane, and keeps nobody waiting. */
  idle?: boolean;
  changed?(): void;
  refused(error: unknown): void;
  /** `by` is the label of whoever has it now. Never called with `waits`. */
  taken?(pane: Pane, by: string): void;
}

/** This client's control of one pane at a time. It carries out what `reduceControl` decides. */
export class Control {
  #state = OBSERVING;
  #wanted: { pane: string; unsubscribe(): void } | undefined;

  constructor(
    private readonly client: Client,
    private readonly options: ControlOptions,
  ) {}

  get phase(): ControlPhase {
    return this.#state.phase;
  }

  get held(): boolean {
    return this.#state.phase === 'held';
  }

  /** The pane that it holds or wants. */
  get pane(): string | null {
    return this.#wanted?.pane ?? null;
  }

  /** For control that the connection already holds. */
  adopt(pane: string): void {
    this.#turnTo(pane);
    void this.#dispatch({ type: 'adopt' });
  }

  /** With `take`, even from a client that is using it. Resolves once the server has answered. */
  request(pane: string, take = false): Promise<void> {
    this.#turnTo(pane);
    return this.#dispatch({ type: 'want', take });
  }

  /** Input is off at once, whenever the server hears of it. */
  release(): void {
    void this.#dispatch({ type: 'release' });
  }

  #turnTo(pane: string): void {
    if (pane === this.pane) return;
    this.release();
    this.#wanted = { pane, unsubscribe: this.client.subscribe(() => this.#dispatch({ type: 'mirror-changed' })) };
  }

  #access(id: string): PaneAccess {
    const { status, state } = this.client.getSnapshot();
    const pane = state.panes[id];
    return {
      online: status === 'online',
      exists: pane !== undefined,
      exited: pane?.exitCode != null,
      holder: this.client.controls(id) ? 'us' : pane?.control ? 'another' : null,
    };
  }

  /** Not `async`: the state has changed by the time that this returns. */
  #dispatch(event: ControlEvent, error?: unknown): Promise<void> {
    let answered = Promise.resolve();
    const { pane, phase, client, options } = this;
    if (pane === null) return answered;
    const context = { pane: this.#access(pane), waits: options.waits === true };
    const { state, effects } = reduceControl(this.#state, event, context);
    this.#state = state;
    if (state.phase === 'observing') {
      this.#wanted?.unsubscribe();
      this.#wanted = undefined;
    }
    if (state.phase !== phase) options.changed?.();
    const record = client.getSnapshot().state.panes[pane];
    for (const effect of effects) {
      if (effect.type === 'ask') answered = this.#ask(pane, effect.request, effect.take);
      else if (effect.type === 'give-up') client.api.panes.releaseControl({ pane }).catch(() => {});
      else if (effect.type === 'report-refusal') options.refused(error);
      else if (record) options.taken?.(record, record.control?.label ?? 'a script');
    }
    return answered;
  }

  #ask(pane: string, request: number, take: boolean): Promise<void> {
    const timer = setTimeout(() => this.#dispatch({ type: 'overdue', request }), ANSWER_MS);
    const answer = (type: 'granted' | 'refused' | 'disconnected', error?: unknown) => {
      clearTimeout(timer);
      return this.#dispatch({ type, request }, error);
    };
    return this.client.api.panes.takeControl({ pane, take, idle: this.options.idle }).then(
      () => answer('granted'),
      (error) => answer(hasCode(error, 'disconnected') ? 'disconnected' : 'refused', error),
    );
  }
}
