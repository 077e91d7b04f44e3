export interface Address {
  /** By default, the one that served this page. */
  host?: string | null;
  workspace?: string | null;
  assistant?: string | null;
  /** One of `VIEWS`. */
  view?: string | null;
  /** The one pane that a popped-out window shows. */
  pane?: string | null;
}

/** `task` is that of a `paddock://terminal` link, and `request` that of a push. Like the token, they are acted on once. */
export function readAddress(): Address & Record<'token' | 'task' | 'request', string | null> {
  const fields = new URLSearchParams(location.hash.slice(1));
  return {
    token: fields.get('token'),
    task: fields.get('task'),
    request: fields.get('request'),
    host: fields.get('host'),
    workspace: fields.get('workspace'),
    assistant: fields.get('assistant'),
    view: fields.get('view'),
    pane: fields.get('pane'),
  };
}

export function addressOf(address: Address): string {
  const fields = Object.entries(address).filter(([, value]) => value);
  return fields.length > 0 ? `#${new URLSearchParams(fields)}` : location.pathname;
}

/** A reload returns to this address, and the history keeps no token. */
export function writeAddress(address: Address): void {
  history.replaceState(null, '', addressOf(address));
}
