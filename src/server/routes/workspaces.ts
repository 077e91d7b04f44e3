import { homedir } from 'node:os';
import { browse } from '../../features/workspaces/browse.ts';
import type { Services } from '../services/index.ts';
import { api } from './api.ts';

export const workspaceRoutes = ({ workspaces, feed }: Services) => ({
  browse: api.workspaces.browse.handler(({ input }) => browse(input.path)),
  home: api.workspaces.home.handler(() => homedir()),
  list: api.workspaces.list.handler(() => Object.values(feed.state.workspaces)),
  recent: api.workspaces.recent.handler(() => workspaces.recent()),
  open: api.workspaces.open.handler(({ input }) => workspaces.open(input.path)),
  close: api.workspaces.close.handler(({ input }) => workspaces.close(input.workspace)),
  saveLayout: api.workspaces.saveLayout.handler(({ input }) => workspaces.saveLayout(input.workspace, input.layout)),
});
