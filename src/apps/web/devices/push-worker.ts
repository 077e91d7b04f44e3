// The service worker. It shows pushes and follows clicks on them. It handles no request, and so caches nothing.

import { keyOf } from '../../../client/all-hosts.ts';
import type { PushMessage } from '../../../protocol/host.ts';
import { printable } from '../../../protocol/text.ts';

// TypeScript's declarations for workers cannot share a program with those for pages.
interface Lasting {
  waitUntil(work: Promise<unknown>): void;
}
interface Page {
  url: string;
  focus(): Promise<unknown>;
  postMessage(message: PushMessage): void;
}
interface Events {
  install: Lasting;
  push: Lasting & { data: { json(): PushMessage } };
  notificationclick: Lasting & { notification: Notification };
}
declare const self: {
  registration: ServiceWorkerRegistration;
  skipWaiting(): Promise<void>;
  clients: { matchAll(options: object): Promise<Page[]>; openWindow(url: string): Promise<unknown> };
  addEventListener<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void;
};

async function open(message: PushMessage): Promise<unknown> {
  const pages = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  // A popped-out window shows one pane alone.
  const page = pages.find(({ url }) => !/[#&]pane=/.test(url));
  const { host, item: request } = message;
  if (!page) return self.clients.openWindow(`/#${new URLSearchParams({ ...(host && { host }), request })}`);
  page.postMessage(message);
  return page.focus();
}

self.addEventListener('install', (event) => event.waitUntil(self.skipWaiting()));

self.addEventListener('push', (event) => {
  const message = event.data.json();
  const { title, body, host, item } = message;
  // An open page gives its own notification of the item the same tag, so that one replaces the other.
  const tag = keyOf(host, item);
  const options = {
    body: printable(body),
    tag,
    renotify: message.again === true,
    icon: '/icon-192.png',
    data: message,
  };
  event.waitUntil(self.registration.showNotification(printable(title), options));
});

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});
