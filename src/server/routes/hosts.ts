import type { Services } from '../services.ts';
import type { Session } from '../session.ts';
import { api } from './api.ts';

export function hostRoutes({ hosts, feed }: Services) {
  const forPerson = (session: Session, action: string) => {
    session.assertPerson(action);
    return hosts;
  };
  return {
    list: api.hosts.list.handler(() => Object.values(feed.state.hosts)),
    lastKnown: api.hosts.lastKnown.handler(() => hosts.lastKnown),
    reach: api.hosts.reach.handler(({ input, context }) => {
      const { info, socket } = hosts.find(input.name);
      return { host: info, socket, person: context.session.isPerson };
    }),
    add: api.hosts.add.handler(({ input, context: { session } }) =>
      forPerson(session, 'add a host').add(input, session.signal),
    ),
    install: api.hosts.install.handler(({ input, context }) =>
      forPerson(context.session, 'install on a host').find(input.name).install(),
    ),
    connect: api.hosts.connect.handler(({ input }) => hosts.find(input.name).connect(input.env, input)),
    answer: api.hosts.answer.handler(({ input, context }) =>
      forPerson(context.session, "answer ssh's questions").find(input.name).answer(input.question, input.text),
    ),
    remove: api.hosts.remove.handler(({ input, context }) =>
      forPerson(context.session, 'remove a host').remove(input.name),
    ),
    forward: api.hosts.forward.handler(async ({ input }) => ({
      port: await hosts.find(input.name).forward(input.port),
    })),
  };
}
