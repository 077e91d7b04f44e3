import { join } from 'node:path';
import { Alerts } from '../../features/inbox/alerts.ts';
import type { Link } from '../../protocol/frames.ts';
import type { Services } from '../services/index.ts';
import type { Peer } from '../session.ts';
import { WebAccess } from './access.ts';
import { Devices } from './devices.ts';
import { Push } from './push.ts';
import type { WebOptions } from './serve.ts';
import { Served } from './served.ts';

export type Web = ReturnType<typeof createWeb>;

/** All the ways in over HTTP. `build` is the folder that this process runs from. */
export function createWeb(services: Services, build: string, accept: (link: Link, peer: Peer) => void) {
  const { store, feed, settings, webPorts, hosts } = services;
  const devices = new Devices(store.table('credentials'));
  const site: Omit<WebOptions, 'port'> = {
    assets: join(build, 'web'),
    devices,
    accept: (link, { id, name, rights }) => accept(link, { rights, device: id, deviceName: name }),
  };
  const served = new Served(webPorts.serving, feed, site);
  const push = new Push(feed, store.value('push-keys'), devices, () => served.status?.url);
  new Alerts(feed, hosts, store.value('pushed'), (take) => void push.send(take)).start();
  return {
    devices,
    served,
    local: new WebAccess(webPorts, settings, feed, site),
    push,
  };
}
