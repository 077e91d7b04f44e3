import { searchScrollback } from '../../features/history/scrollback.ts';
import { projectRoot } from '../../platform/project.ts';
import type { Services } from '../services.ts';
import { api } from './api.ts';

export const historyRoutes = ({ history, resumer, panes, workspaces }: Services) => ({
  list: api.history.list.handler(({ input }) => history.list(input)),
  search: api.history.search.handler(({ input }) => history.search(input)),
  searchScrollback: api.history.searchScrollback.handler(({ input: { path, query }, context }) => {
    const root = path && projectRoot(path);
    const among = panes.all.filter(
      ({ record }) => !root || (record.workspace && workspaces.get(record.workspace).path === root),
    );
    return searchScrollback(among, query, context.session.supersede('scrollback'));
  }),
  page: api.history.page.handler(({ input }) => history.page(input.conversation, input.where, input.env)),
  ofPane: api.history.ofPane.handler(({ input }) => history.ofPane(input.pane)),
  changed: api.history.changed.handler(({ input, context }) =>
    history.changed(input.conversation, input.stamp, context.session.supersede(`reader ${input.reader}`)),
  ),
  unfollow: api.history.unfollow.handler(({ input, context }) => context.session.abandon(`reader ${input.reader}`)),
  pin: api.history.pin.handler(({ input, context }) => {
    if (!input.pinned) context.session.assertPerson('delete a pinned copy');
    return history.pin(input.conversation, input.pinned, input.env);
  }),
  resume: api.history.resume.handler(({ input }) => resumer.resume(input)),
});

export const restoreRoutes = ({ restorer }: Services) => ({
  plan: api.restore.plan.handler(({ input }) => restorer.plan(input.panes)),
  run: api.restore.run.handler(({ input }) => restorer.restore(input.panes)),
  decline: api.restore.decline.handler(({ input }) => restorer.decline(input.panes)),
  reopen: api.restore.reopen.handler(async ({ input }) => {
    const { pane, notice } = await restorer.reopen(input.pane);
    return { pane: pane.info, notice };
  }),
});
