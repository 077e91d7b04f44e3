import { PaddockError } from '../../protocol/errors.ts';
import type { Web } from '../http/index.ts';
import { api } from './api.ts';

export const servingRoutes = ({ served }: Web) => ({
  status: api.serving.status.handler(() => served.status),
  start: api.serving.start.handler(({ input }) => served.start(input)),
  stop: api.serving.stop.handler(() => served.stop()),
});

export const deviceRoutes = ({ devices, served, push }: Web) => ({
  list: api.devices.list.handler(({ context }) =>
    devices.all.map((device) => ({ ...device, you: device.id === context.session.peer.device })),
  ),
  pair: api.devices.pair.handler(({ input }) => served.pair(input)),
  revoke: api.devices.revoke.handler(({ input }) => devices.revoke(input.device)),
  pushKey: api.devices.pushKey.handler(async () => ({ key: (await push.keys()).publicKey })),
  setPush: api.devices.setPush.handler(({ input, context }) => {
    const { device } = context.session.peer;
    if (!device) throw new PaddockError('refused', 'Push is turned on from the device that is to get it.');
    devices.setPush(device, input.subscription ?? undefined);
  }),
});
