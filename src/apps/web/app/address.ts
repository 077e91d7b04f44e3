// Every screen has an address, in the part of the URL after `#`.

const FIELDS = [
  /** By default, the one that served this page. */
  'host',
  'workspace',
  'assistant',
  /** One of `VIEWS`, or `panes` for a phone that shows a workspace. */
  'view',
  'task',
  'checkout',
  'conversation',
  /** The pane that a phone shows. */
  'active',
  'tab',
  /** `ROLE:TASK:PANE`. */
  'sheet',
  /** `new` or `inbox`, over the screen. */
  'open',
  /** The page of Settings that is over the screen. */
  'settings',
  /** The one pane that a popped-out window shows. */
  'pane',
] as const;

/** These are acted on once. `terminal` is the task of a `paddock://terminal` link, and `request` the item of a push. */
const ERRANDS = ['token', 'terminal', 'request'] as const;

export type Address = Partial<Record<(typeof FIELDS)[number], string | null>>;

export function readAddress(): Address & Record<(typeof ERRANDS)[number], string | null> {
  const fields = new URLSearchParams(location.hash.slice(1));
  const read = <Name extends string>(names: readonly Name[]) =>
    Object.fromEntries(names.map((name) => [name, fields.get(name)])) as Record<Name, string | null>;
  return { ...read(FIELDS), ...read(ERRANDS) };
}

export function addressOf(address: Address): string {
  const fields = FIELDS.flatMap((name) => (address[name] ? [[name, address[name]]] : []));
  return fields.length > 0 ? `#${new URLSearchParams(fields)}` : location.pathname;
}

export const replaceAddress = (address: Address): void => history.replaceState(null, '', addressOf(address));

const screenOf = (address: Address) => addressOf({ ...address, tab: null, sheet: null, open: null, settings: null });

const hasDialog = ({ open, settings }: Address) => open === 'new' || Boolean(settings);

/** Closing a dialog leaves its entry in the history, with the address of the entry before. This is that address. */
let repeated: string | undefined;

/** Another screen is a step that Back undoes, and so is opening the New box or Settings. A tab or a panel is none. */
export function goToAddress(address: Address, { mayStep }: { mayStep: boolean }): void {
  const before = readAddress();
  if (addressOf(address) === addressOf(before)) return;
  const sameScreen = screenOf(address) === screenOf(before);
  const isStep = !hasDialog(before) && (hasDialog(address) || !sameScreen);
  if (isStep && mayStep && location.href !== repeated) history.pushState(null, '', addressOf(address));
  else replaceAddress(address);
  repeated = hasDialog(before) && !hasDialog(address) && sameScreen ? location.href : undefined;
}

/** Call it on Back, which would seem to do nothing if it stopped at the same address. */
export function skipRepeatedAddress(): void {
  if (location.href === repeated) history.back();
  repeated = undefined;
}
