// Each inbox item alerts once in a browser, and again as a snooze ends. A Web Lock decides among open tabs, and local
// storage among later ones.

import { alertTitle, type InboxItem, needsAttention, newsBetween, paneOf } from '../../../protocol/inbox.ts';
import type { State } from '../../../protocol/state.ts';
import { printable } from '../../../protocol/text.ts';
import { device } from '../app/device.ts';
import type { HostSession } from '../app/host-session.ts';
import { qualify } from '../app/selectors.ts';
import { chime } from './chime.ts';

/** The agent may still refine an item's text, and a tab that shows the pane gets to claim it first. */
const GRACE_MS = 600;

const STORAGE_KEY = 'paddock.alerted';
const REMEMBERED = 300;
const BODY_LENGTH = 300;

const alerted = (): string[] => JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '[]');

const remember = (keys: string[]) =>
  localStorage.setItem(STORAGE_KEY, JSON.stringify([...new Set([...alerted(), ...keys])].slice(-REMEMBERED)));

/** True in one tab alone. The lock is kept until `gone`, since a write to storage reaches other tabs late. */
function claim(key: string, gone: Promise<void>): Promise<boolean> {
  return new Promise((resolve) =>
    navigator.locks.request(`${STORAGE_KEY}.${key}`, { ifAvailable: true }, (lock) => {
      const first = lock !== null && !alerted().includes(key);
      resolve(first);
      if (!first) return;
      remember([key]);
      return gone;
    }),
  );
}

function notify(hostSession: HostSession, item: InboxItem, gone: Promise<void>): void {
  const { notifications } = hostSession.appWindow.settings ?? {};
  const pane = paneOf(item, hostSession.state.panes);
  if (item.pane && !pane) return;
  if (notifications?.sound) chime(item.kind === 'done');
  if (!notifications?.desktop || window.Notification?.permission !== 'granted') return;
  // Android shows only a service worker's notifications, and throws at this.
  if (/Android/.test(navigator.userAgent)) return;
  const notification = new Notification(alertTitle(item, hostSession.state, hostSession.host), {
    // The system keeps notifications, and a private pane keeps nothing.
    body: pane?.private ? '' : printable(item.text).slice(0, BODY_LENGTH),
    tag: hostSession.key(item.id),
    icon: '/icon-192.png',
    silent: true,
  });
  notification.onclick = () => {
    window.focus();
    if (!hostSession.popout) hostSession.revealItem(item);
  };
  void gone.then(() => notification.close());
}

/** Raises a notification, a sound and an announcement for each new item. Returns how to stop. */
export function alertOnInbox(hostSession: HostSession): () => void {
  const { client, sessions, ui } = hostSession;
  const open = new Map<string, () => void>();
  /** By item, when its latest snooze was to end. That tells the alert at its end from earlier ones. */
  const snoozes = new Map<string, string>();

  const isInView = ({ pane }: InboxItem) => {
    const { focused } = device.getSnapshot();
    return focused && pane !== null && sessions.find(pane)?.shown === true;
  };

  const keyOf = ({ id }: InboxItem) =>
    qualify(client.getSnapshot().host, [id, snoozes.get(id)].filter(Boolean).join(' '));

  async function follow(item: InboxItem): Promise<void> {
    const gone = new Promise<void>((resolve) => open.set(item.id, resolve));
    const key = keyOf(item);
    if (isInView(item)) void claim(key, gone);
    await new Promise((resolve) => setTimeout(resolve, GRACE_MS));
    const current = hostSession.state.inbox[item.id];
    if (!current || !needsAttention(current)) return;
    ui.update({
      announcement: `${alertTitle(current, hostSession.state, hostSession.host)}. ${printable(current.text).slice(0, BODY_LENGTH)}`,
    });
    if ((await claim(key, gone)) && !isInView(item)) notify(hostSession, current, gone);
  }

  let known: State['inbox'] = {};
  const sync = (atLoad = false) => {
    const { inbox } = hostSession.state;
    for (const { id, snoozedUntil } of Object.values(inbox)) if (snoozedUntil) snoozes.set(id, snoozedUntil);
    for (const id of snoozes.keys()) if (!(id in inbox)) snoozes.delete(id);
    for (const [id, end] of open) {
      if (inbox[id] && needsAttention(inbox[id])) continue;
      end();
      open.delete(id);
    }
    const news = newsBetween(known, inbox).map(({ item }) => item);
    if (atLoad) remember(news.map(keyOf));
    else for (const item of news) void follow(item);
    known = inbox;
  };
  // What was already waiting is on the page that the user has just opened.
  sync(true);
  return client.subscribe(() => sync());
}
