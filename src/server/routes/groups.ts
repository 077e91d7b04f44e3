import { grantsFrom } from '../../features/groups/grants.ts';
import type { Pane } from '../../panes/pane.ts';
import { projectRoot } from '../../platform/project.ts';
import type { Services } from '../services.ts';
import type { Session } from '../session.ts';
import { api } from './api.ts';

/** The pane that a call comes from, unless a person is calling. */
export const askingPane = (session: Session): Pane | undefined => (session.isPerson ? undefined : session.pane);

export function groupRoutes({ groups: { groups, records, granter, budgets } }: Services) {
  const changing = (session: Session, action: string, group: string) => {
    session.assertPerson(action);
    return records.byId(group);
  };
  return {
    list: api.groups.list.handler(() => records.all),
    find: api.groups.find.handler(({ input }) => groups.find(input.path)),
    choices: api.groups.choices.handler(({ input }) => groups.choices(input.path, input.config)),
    grants: api.groups.grants.handler(({ input }) => granter.offer(projectRoot(input.path), input.config)),
    trust: api.groups.trust.handler(({ input, context }) => {
      context.session.assertPerson('grant trust');
      granter.trust(projectRoot(input.path), input.digest);
    }),
    enforcement: api.groups.enforcement.handler(({ input }) =>
      budgets.probe(grantsFrom({ cpus: 1 }), { id: 'probe', path: '/' }, input.env),
    ),
    start: api.groups.start.handler(({ input, context }) => {
      context.session.assertPerson('start a group');
      return groups.start(input);
    }),
    startWorker: api.groups.startWorker.handler(
      async ({ input, context }) => (await groups.startWorker(input, askingPane(context.session))).info,
    ),
    promote: api.groups.promote.handler(({ input, context }) => {
      context.session.assertPerson('choose the main agent');
      return groups.promote(input.pane);
    }),
    inspect: api.groups.inspect.handler(({ input }) => budgets.inspect(records.byId(input.group))),
    pause: api.groups.pause.handler(({ input, context: { session } }) => {
      const group = changing(session, 'pause or resume a group', input.group);
      return budgets.pause(group, input.paused, session.pane);
    }),
    stop: api.groups.stop.handler(({ input, context }) =>
      budgets.stop(changing(context.session, 'stop a group', input.group)),
    ),
  };
}
