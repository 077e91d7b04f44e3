import { join } from 'node:path';
import type { Link } from '../../protocol/frames.ts';
import type { Services } from '../services.ts';
import type { Peer } from '../session.ts';
import { WebAccess } from './access.ts';
import { Devices } from './devices.ts';
import { Push } from './push.ts';
import type { WebOptions } from './serve.ts';
import { Served } from './served.ts';

export type Web = ReturnType<typeof createWeb>;

/** All the ways in over HTTP. `build` is the folder that this process runs from. */
export function createWeb(services: Services, build: string, accept: (link: Link, peer: Peer) => void) {
  const devices = new Devices(services.store.table('credentials'));
  const site: Omit<WebOptions, 'port'> = {
    assets: join(build, 'web'),
    devices,
    accept: (link, { id, rights }) => accept(link, { rights, device: id }),
  };
  const served = new Served(services, site);
  return {
    devices,
    served,
    local: new WebAccess(services, site),
    push: new Push(services, devices, () => served.status?.url),
  };
}
