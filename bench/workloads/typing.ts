import { setTimeout as sleep } from 'node:timers/promises';
import type { Session } from '../rig/session.ts';
import { Random } from './random.ts';

/** No escape sequence holds these, and each is typed once between clearings, so a repainted row is never an echo. */
const KEYS = [...'абвгдежзийклмнопрстуфхцчшщъыьэюя'];

/** Longer than any multiplexer's frame, and uneven, so that keys do not fall in step with a timer. */
const GAP_MS = { least: 20, spread: 20 };

/** Wait this long before typing: zellij holds input back while it waits for the terminal to answer its queries. */
export const START_MS = 1000;

/** Types the alphabet `passes` times into the shown pane. Gives the milliseconds from each key to its echo. */
export async function timeEchoes(session: Session, passes: number, seed: number): Promise<number[]> {
  const random = new Random(seed);
  const times: number[] = [];
  for (let pass = 0; pass < passes; pass++) {
    await session.clear();
    for (const key of KEYS) {
      await sleep(GAP_MS.least + random.below(GAP_MS.spread));
      const echoed = session.terminal.shows(key);
      const typedAt = performance.now();
      session.terminal.type(key);
      times.push((await echoed) - typedAt);
    }
  }
  return times;
}
