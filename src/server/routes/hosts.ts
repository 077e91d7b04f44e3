import type { Services } from '../services/index.ts';
import { api } from './api.ts';

export const hostRoutes = ({ hosts, feed }: Services) => ({
  list: api.hosts.list.handler(() => Object.values(feed.state.hosts)),
  lastKnown: api.hosts.lastKnown.handler(() => hosts.lastKnown),
  reach: api.hosts.reach.handler(({ input, context }) => {
    const { info, socket } = hosts.find(input.name);
    return { host: info, socket, person: context.session.isPerson };
  }),
  add: api.hosts.add.handler(({ input, context }) => hosts.add(input, context.session.signal)),
  install: api.hosts.install.handler(({ input }) => hosts.find(input.name).install()),
  connect: api.hosts.connect.handler(({ input }) => hosts.find(input.name).connect(input.env, input)),
  answer: api.hosts.answer.handler(({ input }) => hosts.find(input.name).answer(input.question, input.text)),
  remove: api.hosts.remove.handler(({ input }) => hosts.remove(input.name)),
  forward: api.hosts.forward.handler(async ({ input }) => ({ port: await hosts.find(input.name).forward(input.port) })),
});
