import { typing } from './typing.ts';

/** Holds the keyboard while what it is meant for loads, so that no key reaches the terminal that had it. */
export class ParkedKeyboard {
  readonly #before = document.activeElement;
  readonly #spot = Object.assign(document.createElement('div'), { className: 'unseen', tabIndex: -1 });

  constructor() {
    document.body.appendChild(this.#spot).focus({ preventScroll: true });
    this.#spot.addEventListener('focusout', () => setTimeout(() => this.waiting || this.#spot.remove()));
  }

  /** False once the user has gone elsewhere. */
  get waiting(): boolean {
    return document.activeElement === this.#spot;
  }

  /** There is nothing to type in after all. */
  giveBack(): void {
    if (!this.waiting) return;
    typing.break();
    this.#spot.blur();
    if (this.#before instanceof HTMLElement) this.#before.focus();
  }
}
