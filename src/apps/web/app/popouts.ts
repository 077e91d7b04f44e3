// A popped-out pane is a page of its own. It holds a Web Lock while it lives, so its pane returns even after a crash.

import { addressOf } from './address.ts';
import type { HostSession } from './host-session.ts';
import { keyOn } from './keys.ts';
import { Store } from './store.ts';

type Message = { type: 'out' | 'merge'; pane: string } | { type: 'roll-call' };

const lockOf = (pane: string) => `paddock.popout.${pane}`;
const channel = new BroadcastChannel('paddock.popouts');
const tell = (message: Message) => channel.postMessage(message);
const listen = (hear: (message: Message) => void) => channel.addEventListener('message', ({ data }) => hear(data));

/** Here a pane is named by its key. */
export const popouts = new Store<{ panes: readonly string[] }>({ panes: [] });

export function popOut({ host, client }: HostSession, pane: string): void {
  if (!window.open(addressOf({ host, pane }), lockOf(keyOn(client, pane)), 'popup,width=960,height=680')) {
    throw new Error('The browser blocked the new window. Allow pop-ups for this address.');
  }
}

export const mergeBack = (pane: string) => tell({ type: 'merge', pane });

/** For a full window: keeps `popouts` true. */
export function followPopouts(): void {
  listen((message) => {
    const { panes } = popouts.getSnapshot();
    if (message.type !== 'out' || panes.includes(message.pane)) return;
    popouts.update({ panes: [...panes, message.pane] });
    void navigator.locks.request(lockOf(message.pane), () =>
      popouts.update({ panes: popouts.getSnapshot().panes.filter((pane) => pane !== message.pane) }),
    );
  });
  tell({ type: 'roll-call' });
}

let holding = false;
export const isPopout = (): boolean => holding;

/** For the pane's own window. */
export function holdPopout(pane: string): void {
  holding = true;
  void navigator.locks.request(lockOf(pane), () => {
    tell({ type: 'out', pane });
    listen((message) => {
      if (message.type === 'roll-call') tell({ type: 'out', pane });
      else if (message.type === 'merge' && message.pane === pane) window.close();
    });
    return new Promise(() => {});
  });
}
