import { ScrollbackSearch } from '../../features/history/scrollback/search.ts';
import { projectRoot } from '../../platform/project.ts';
import type { Services } from '../services/index.ts';
import { api } from './api.ts';

const scrollback = new ScrollbackSearch();

export const historyRoutes = ({ history, git, panes, workspaces }: Services) => ({
  list: api.history.list.handler(({ input }) => history.list(input)),
  search: api.history.search.handler(({ input }) => history.search(input)),
  searchScrollback: api.history.searchScrollback.handler(({ input: { path, query }, context }) => {
    const root = path && projectRoot(path);
    const among = panes.all.filter(
      ({ record }) => !root || (record.workspace && workspaces.get(record.workspace).path === root),
    );
    return scrollback.among(among, query, context.session.supersede('scrollback'));
  }),
  page: api.history.page.handler(({ input }) => history.page(input.conversation, input.where, input.env)),
  ofPane: api.history.ofPane.handler(({ input }) => history.ofPane(input.pane)),
  changed: api.history.changed.handler(({ input, context }) =>
    history.changed(input.conversation, input.stamp, context.session.supersede(`reader ${input.reader}`)),
  ),
  unfollow: api.history.unfollow.handler(({ input, context }) => context.session.abandon(`reader ${input.reader}`)),
  pin: api.history.pin.handler(({ input }) => history.pin(input.conversation, input.pinned, input.env)),
  resume: api.history.resume.handler(({ input, context }) => git.resumer.resume(input, context.session.agentPane)),
});

export const restoreRoutes = ({ restorer }: Services) => ({
  plan: api.restore.plan.handler(({ input }) => restorer.plan(input.panes)),
  run: api.restore.run.handler(({ input, context }) => restorer.restore(input.panes, context.session.agentPane)),
  decline: api.restore.decline.handler(({ input }) => restorer.decline(input.panes)),
  reopen: api.restore.reopen.handler(async ({ input, context }) => {
    const { pane, notice } = await restorer.reopen(input.pane, context.session.agentPane);
    return { pane: pane.info, notice };
  }),
});
