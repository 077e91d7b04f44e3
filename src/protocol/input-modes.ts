/** The terminal modes that decide which bytes a key, a click or a paste becomes. */
export interface InputModes {
  /** Those of `INPUT_MODES` that are on. */
  enabled: number[];
  kittyFlags: number;
}

export const MOUSE_TRACKING_MODES = [9, 1000, 1002, 1003];
export const MOUSE_ENCODING_MODES = [1005, 1006, 1015, 1016];
export const APPLICATION_CURSOR = 1;
export const APPLICATION_KEYPAD = 66;
export const FOCUS_REPORTS = 1004;
export const BRACKETED_PASTE = 2004;

export const INPUT_MODES = [
  APPLICATION_CURSOR,
  APPLICATION_KEYPAD,
  FOCUS_REPORTS,
  BRACKETED_PASTE,
  ...MOUSE_TRACKING_MODES,
  ...MOUSE_ENCODING_MODES,
];

export const NO_INPUT_MODES: InputModes = { enabled: [], kittyFlags: 0 };
export const ALL_INPUT_MODES: InputModes = { enabled: INPUT_MODES, kittyFlags: 31 };

/** The sequences that take a terminal from one set of modes to another. */
export function switchInputModes(from: InputModes, to: InputModes): string {
  const set = (mode: number, on: boolean) =>
    mode === APPLICATION_KEYPAD ? `\x1b${on ? '=' : '>'}` : `\x1b[?${mode}${on ? 'h' : 'l'}`;
  const dropped = from.enabled.filter((mode) => !to.enabled.includes(mode));
  // Turning one mouse mode off turns them all off, so those that stay are set again.
  const wanted = to.enabled.filter((mode) => dropped.length > 0 || !from.enabled.includes(mode));
  return [
    ...dropped.map((mode) => set(mode, false)),
    ...wanted.map((mode) => set(mode, true)),
    from.kittyFlags === to.kittyFlags ? '' : `\x1b[=${to.kittyFlags};1u`,
  ].join('');
}
