// For a CLI whose title goes on as usual under the dialog that asks whether to trust its folder. Its settings tell.

import { processes } from '../../platform/processes.ts';
import type { TitlePhase } from '../signals/signal.ts';
import type { Tracker } from '../tracker.ts';
import { jobOf, placeOf } from './place.ts';

const LOOK_MS = 300;

/** Holds back an agent's titles while it shows that dialog, and otherwise passes them on. */
export class TrustDialog {
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly tracker: Tracker,
    private readonly pass: (title: string) => void,
  ) {
    const { pane } = tracker;
    pane.on('flowed', () => {
      if (this.#showing) this.#timer ??= setTimeout(() => this.#look(), LOOK_MS);
    });
    pane.on('closed', () => clearTimeout(this.#timer));
  }

  take(title: string): void {
    const { adapter, tracked, pane } = this.tracker;
    const starting = adapter?.folderTrust && (tracked.title === null || this.#showing);
    const [signal] = (starting && adapter.fromTitle?.(title)) || [];
    if (signal?.type !== 'phase') {
      this.pass(title);
      return;
    }
    // A turn that follows someone's keys shows that there is no dialog, as when an editor has granted the trust.
    const disproved = signal.phase === 'working' && tracked.showing?.touched;
    if (disproved || this.#trust() !== 'undecided') {
      if (this.#showing) this.#set(null);
      this.pass(title);
    } else if (!pane.record.sandbox && !pane.record.plainHost) this.#set('untrusted');
    // Elsewhere its settings may not be those that can be read here, so only a turn is believed.
    else if (signal.phase !== 'ready') this.pass(title);
  }

  get #showing(): boolean {
    return this.tracker.tracked.title === 'untrusted';
  }

  #trust() {
    const { tracker } = this;
    const { cwd, env } = placeOf(tracker);
    const { pid } = jobOf(tracker);
    const place = { cwd, env: { ...processes.environment(pid), ...env } };
    return tracker.adapter?.folderTrust?.(place, processes.arguments(pid));
  }

  /** Trusting restarts the agent, which brings a new title. Refusing brings none. */
  #look(): void {
    this.#timer = undefined;
    if (this.#showing && this.#trust() === 'distrusted') this.take(this.tracker.pane.record.title);
  }

  #set(phase: TitlePhase | null): void {
    this.tracker.hear('title', () => [{ type: 'phase', phase }]);
    this.tracker.commit();
  }
}
