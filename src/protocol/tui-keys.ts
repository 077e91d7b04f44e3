// The commands of the terminal workspace, and the keys that follow the prefix for them.

export const USUAL_KEYS = {
  new: ['n', 'N'],
  shell: ['s'],
  diff: ['v'],
  'next-ready': ['y'],
  'next-waiting': ['a'],
  inbox: ['i'],
  next: ['j'],
  previous: ['k'],
  last: [';', 'Tab'],
  find: ['w'],
  palette: ['p', ':'],
  list: ['b'],

  'split-right': ['|', '%'],
  'split-down': ['-', '"'],
  left: ['Left'],
  right: ['Right'],
  up: ['Up'],
  down: ['Down'],
  'next-split': ['o'],
  'resize-left': ['H'],
  'resize-down': ['J'],
  'resize-up': ['K'],
  'resize-right': ['L'],
  zoom: ['z'],
  history: ['h', '['],
  rename: [','],
  close: ['x'],
  menu: ['.'],
  sleep: [],

  check: ['C'],
  fix: ['F'],
  retry: [],
  cancel: [],
  'dev-server': [],
  'take-over': [],
  compare: ['='],
  'merge-ready': [],
  queue: ['Q'],
  report: ['P'],
  trash: ['T'],

  group: ['g'],
  main: [],
  promote: [],
  'new-worker': [],
  'start-main': [],

  control: ['c'],
  'take-control': ['t'],
  release: ['r'],
  conversations: ['f'],
  restore: ['R'],
  dismiss: ['e'],
  help: ['?'],
  detach: ['d'],
} satisfies Record<string, string[]>;

export type CommandName = keyof typeof USUAL_KEYS;

export const COMMAND_NAMES = Object.keys(USUAL_KEYS) as CommandName[];

export type Bindings = { [Name in CommandName]?: string[] | undefined };

/** These come first in a group's view. */
export const GROUP_KEYS: Bindings = { main: ['m'], promote: ['M'], 'new-worker': ['n'], 'start-main': ['s'] };

const NAMED = [
  'Enter',
  'Tab',
  'Backspace',
  'Up',
  'Down',
  'Left',
  'Right',
  'Home',
  'End',
  'PageUp',
  'PageDown',
  'Delete',
];

/** The input decoder's name for a key as people write it, such as `v`, `space`, `Ctrl-V` or `alt+x`. Null if it is none. */
export function keyNamed(written: string): string | null {
  const [, control, alt, key = ''] = /^((?:c|ctrl|control)[-+])?((?:m|alt|meta)[-+])?(.+)$/is.exec(written) ?? [];
  const named = NAMED.find((name) => name.toLowerCase() === key.toLowerCase());
  if (named) return control || alt ? null : named;
  const character = key.toLowerCase() === 'space' ? ' ' : key;
  if (!/^\P{Cc}$/u.test(character)) return null;
  return `${control ? 'C-' : ''}${alt ? 'M-' : ''}${control ? character.toLowerCase() : character}`;
}
