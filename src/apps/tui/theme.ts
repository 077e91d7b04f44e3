import { setTimeout as sleep } from 'node:timers/promises';
import type { ColorScheme } from '../../protocol/colors.ts';
import type { Input } from '../../protocol/input-decoder.ts';

const ASK_BACKGROUND = '\x1b]11;?\x1b\\';
const FOCUS_IN = '\x1b[I';

/** With mode 2031 a terminal says when its theme changes. */
export const FOLLOW_THEME = `\x1b[?2031h${ASK_BACKGROUND}`;
export const UNFOLLOW_THEME = '\x1b[?2031l';

const THEME_REPORTS: Record<string, ColorScheme> = { '\x1b[?997;1n': 'dark', '\x1b[?997;2n': 'light' };

/** Agents choose their colours once, so a start waits this long for a terminal to name its background. */
const WAIT_MS = 150;

function schemeOfBackground(report: string): ColorScheme | undefined {
  const [, ...channels] = /^\x1b\]11;rgba?:(\w\w)\w*\/(\w\w)\w*\/(\w\w)/.exec(report) ?? [];
  const [red, green = 0, blue = 0] = channels.map((hex) => Number.parseInt(hex, 16));
  if (red === undefined) return undefined;
  return 0.3 * red + 0.6 * green + 0.1 * blue > 128 ? 'light' : 'dark';
}

/** Whether the outer terminal is dark or light, once it has said. */
export class Theme {
  scheme: ColorScheme | undefined;
  #told = () => {};
  readonly #known = new Promise<void>((resolve) => {
    this.#told = resolve;
  });

  constructor(
    private readonly write: (output: string) => void,
    private readonly changed: () => void,
  ) {}

  /** True for a report of the theme, which is no input for anyone else. */
  takes(input: Input): boolean {
    if (input.type !== 'key' || input.name !== null) return false;
    const report = input.bytes.toString('latin1');
    const announced = THEME_REPORTS[report];
    // A terminal without mode 2031 is asked again whenever the user comes back to it.
    if (announced || report === FOCUS_IN) this.write(ASK_BACKGROUND);
    const scheme = announced ?? schemeOfBackground(report);
    if (!scheme) return false;
    this.scheme = scheme;
    this.#told();
    this.changed();
    return true;
  }

  async settled(): Promise<void> {
    await Promise.race([this.#known, sleep(WAIT_MS)]);
  }
}
