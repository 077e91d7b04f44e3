import type { State } from '../../protocol/state.ts';
import { type Bindings, type CommandName, GROUP_KEYS, keyNamed, USUAL_KEYS } from '../../protocol/tui-keys.ts';

const KEY_LABELS: Record<string, string> = { ' ': 'Space', Left: '←', Right: '→', Up: '↑', Down: '↓' };

/** `C-g` as people write it. */
export const keyLabel = (name: string): string => KEY_LABELS[name] ?? name.replace('C-', 'Ctrl-').replace('M-', 'Alt-');

export const prefixIn = ({ settings }: State): string => settings.user?.tui.prefix ?? 'C-g';

/** Which key after the prefix does what. A key that the user has bound loses its usual meaning. */
export class Keymap {
  /** As in `Ctrl-g`. */
  readonly prefix: string;
  readonly #commands = new Map<string, CommandName>();

  constructor(state: State, { inGroup = false } = {}) {
    this.prefix = keyLabel(prefixIn(state));
    const own = state.settings.user?.tui.keys ?? {};
    const entriesOf = <Keys>(bindings: { [Name in CommandName]?: Keys }) =>
      Object.entries(bindings) as [CommandName, Keys][];
    const usual: Bindings[] = inGroup ? [USUAL_KEYS, GROUP_KEYS] : [USUAL_KEYS];
    const kept = usual.flatMap(entriesOf).filter(([name]) => own[name] === undefined);
    for (const [name, keys = []] of [...kept, ...entriesOf(own)])
      for (const key of [keys].flat()) this.#commands.set(keyNamed(key) ?? key, name);
  }

  commandFor(key: string): CommandName | undefined {
    return this.#commands.get(key);
  }

  /** As people write them, without the prefix. */
  keysFor(name: CommandName): string[] {
    return [...this.#commands].flatMap(([key, command]) => (command === name ? keyLabel(key) : []));
  }

  /** As in `Ctrl-g n`. One with no key is reached through the palette. */
  label(name: CommandName): string {
    const [key = `${this.keysFor('palette')[0] ?? ''} ${name}`] = this.keysFor(name);
    return `${this.prefix} ${key}`;
  }
}
