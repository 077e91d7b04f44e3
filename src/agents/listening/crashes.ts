import { isManaged } from '../../panes/record.ts';
import { MOVE } from '../move.ts';
import { OUTCOME } from '../outcome.ts';
import type { Tracker } from '../tracker.ts';

/** An agent's own exit, and Ctrl-C. */
const MEANT_CODES = [0, 130];

/** SIGHUP and SIGTERM, as at a shutdown. They are a failure only if they cut a turn short. */
const ASKED_TO_END = [129, 143];

/** Notes an agent that dies. It would otherwise leave a plain shell, and no sign that its work has stopped. */
export class Crashes {
  /** The turn in which someone last typed. */
  #typedInTurn: number | undefined;

  constructor(private readonly tracker: Tracker) {
    tracker.pane.on('typed', () => {
      if (this.#busy) this.#typedInTurn = tracker.tracked.turn.number;
      if (this.forget()) tracker.commit();
    });
  }

  /** For the agent that the pane was started with. A task says how it ended itself. */
  launchEnded(): void {
    const { pane } = this.tracker;
    const { job, stopping, killedForMemory, restorable } = pane.record;
    const code = pane.lastJobCode ?? 0;
    const wasMeant = stopping || restorable || MOVE.of(pane)?.leaving || MEANT_CODES.includes(code);
    if (job !== 'agent' || isManaged(pane.record) || wasMeant) return;
    if (killedForMemory) this.#note('The agent was killed for memory.');
    else if (this.#busy) this.#note(`The agent exited with code ${code} before its turn had ended.`);
    else if (!ASKED_TO_END.includes(code)) this.#note(`The agent exited with code ${code}.`);
  }

  /** For one that was typed into a shell, which keeps the exit code to itself. */
  jobVanished(): void {
    const { tracked, pane } = this.tracker;
    // An agent that reports in band says when it leaves. Any other may have been told to.
    const unasked = tracked.records.length > 0 || this.#typedInTurn !== tracked.turn.number;
    if (tracked.anchored && this.#busy && unasked && !pane.record.stopping)
      this.#note('The agent exited before its turn had ended.');
  }

  /** False if there was nothing to forget. */
  forget(): boolean {
    const { pane, followed } = this.tracker;
    if (OUTCOME.of(pane) && !isManaged(pane.record)) OUTCOME.set(pane, undefined);
    if (!followed.crash) return false;
    followed.crash = undefined;
    return true;
  }

  get #busy(): boolean {
    const { turn, showing } = this.tracker.tracked;
    return turn.running || showing !== null;
  }

  #note(text: string): void {
    const { pane, followed, tracked } = this.tracker;
    if (tracked.agent === null) return;
    const at = new Date().toISOString();
    followed.crash = { agent: tracked.agent, text, at };
    OUTCOME.set(pane, { kind: 'failed', text, at });
  }
}
