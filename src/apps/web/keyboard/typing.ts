/** Long enough to span the gaps within a command, short enough to be over by the time that a notice is read. */
const PAUSE_MS = 1000;

/**
 * Keys that follow each other without a pause. Once one of them has gone nowhere the rest must not be sent, since the end
 * of a command is another command.
 */
export class TypingRun {
  #lastKeyAt = Number.NEGATIVE_INFINITY;
  #broken = false;

  get broken(): boolean {
    return this.#broken;
  }

  /** Returns whether the key goes on with a run. */
  key(time: number): boolean {
    const continues = time - this.#lastKeyAt < PAUSE_MS;
    if (!continues) this.#broken = false;
    this.#lastKeyAt = time;
    return continues;
  }

  break(): void {
    this.#broken = true;
  }

  /** The user has done something other than type. */
  end(): void {
    this.#broken = false;
    this.#lastKeyAt = Number.NEGATIVE_INFINITY;
  }
}

/** A window has one keyboard. */
export const typing = new TypingRun();
