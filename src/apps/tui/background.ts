import { setTimeout as sleep } from 'node:timers/promises';
import type { ColorScheme } from '../../protocol/colors.ts';

/** Agents choose their colours once, so a start waits this long for a terminal to name its background. */
const WAIT_MS = 150;

/** Whether the outer terminal is dark or light, once it has said. */
export class Background {
  scheme: ColorScheme | undefined;
  #told = () => {};
  readonly #known = new Promise<void>((resolve) => {
    this.#told = resolve;
  });

  set(scheme: ColorScheme): void {
    this.scheme = scheme;
    this.#told();
  }

  async settled(): Promise<void> {
    await Promise.race([this.#known, sleep(WAIT_MS)]);
  }
}
