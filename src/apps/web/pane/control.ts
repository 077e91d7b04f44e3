import type { Client } from '../../../client/client.ts';
import { hasCode } from '../../../protocol/errors.ts';

/** Holds control of a pane for as long as the user is in it and nobody else is using it. */
export class Control {
  #wanted = false;
  #wasFree = false;

  constructor(
    private readonly client: Client,
    private readonly pane: string,
  ) {}

  get held(): boolean {
    return this.client.controls(this.pane);
  }

  get wanted(): boolean {
    return this.#wanted;
  }

  /** Asks for control. A refusal is no error: the pane's record says who holds it. */
  async enter({ take = false } = {}): Promise<void> {
    if (this.client.getSnapshot().observing) return;
    this.#wanted = true;
    if (this.client.getSnapshot().state.panes[this.pane]?.exitCode != null) return;
    await settled(this.client.api.panes.takeControl({ pane: this.pane, take }));
  }

  leave(): void {
    if (!this.#wanted) return;
    this.#wanted = false;
    // Also when it is not held yet: a request may be on its way.
    void settled(this.client.api.panes.releaseControl({ pane: this.pane }));
  }

  /** Call after each change of the client. Asks again after a reconnect or a restore, and when another client lets go. */
  sync(reconnected: boolean): void {
    const { status, state } = this.client.getSnapshot();
    const pane = state.panes[this.pane];
    const free = status === 'online' && pane?.control === null && pane.exitCode === null;
    const ask = this.#wanted && (reconnected || (free && !this.#wasFree));
    this.#wasFree = free;
    if (ask) void this.enter();
  }
}

/** Ignores the failures that the mirrored state already shows. */
export async function settled(call: Promise<unknown>): Promise<void> {
  try {
    await call;
  } catch (error) {
    if (!hasCode(error, 'control-held', 'disconnected', 'not-found', 'refused')) throw error;
  }
}
