import type { Api } from '../../../protocol/contract/index.ts';
import workerUrl from './push-worker.ts?worker&url';

export const CAN_PUSH = 'serviceWorker' in navigator && 'PushManager' in window;

async function activeWorker(): Promise<ServiceWorkerRegistration> {
  const registration = await navigator.serviceWorker.register(workerUrl);
  const worker = registration.installing ?? registration.waiting;
  while (worker && !registration.active && worker.state !== 'redundant')
    await new Promise((resolve) => worker.addEventListener('statechange', resolve, { once: true }));
  return registration;
}

async function unsubscribe(): Promise<void> {
  await (
    await (await navigator.serviceWorker.getRegistration(workerUrl))?.pushManager.getSubscription()
  )?.unsubscribe();
}

export async function turnPushOn({ devices }: Api): Promise<void> {
  if ((await Notification.requestPermission()) !== 'granted')
    throw new Error("This browser blocks notifications for this page. Allow them in the site's settings.");
  const [{ pushManager }, { key }] = await Promise.all([activeWorker(), devices.pushKey({})]);
  // One that is left from before may be for another key.
  await unsubscribe();
  const subscription = await pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey: key })
    .catch((error) => {
      throw new Error(`This browser's push service did not take the subscription. ${error.message}`);
    });
  const { p256dh = '', auth = '' } = subscription.toJSON().keys ?? {};
  await devices.setPush({ subscription: { endpoint: subscription.endpoint, keys: { p256dh, auth } } });
}

export async function turnPushOff({ devices }: Api): Promise<void> {
  await devices.setPush({ subscription: null });
  await unsubscribe();
  await (await navigator.serviceWorker.getRegistration(workerUrl))?.unregister();
}
