import { awaitChanges } from '../../features/files/changes.ts';
import { readContent, writeContent } from '../../features/files/content.ts';
import { inside } from '../../features/files/inside.ts';
import { indexFiles, listFolder, locateFile } from '../../features/files/listing.ts';
import { portsOf, probe } from '../../features/workspaces/dev-servers.ts';
import { currentDirectory } from '../../features/workspaces/whereabouts.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Services } from '../services/index.ts';
import { api } from './api.ts';

export function fileRoutes({ workspaces, panes }: Services) {
  const rootOf = ({ workspace }: { workspace: string }) => workspaces.get(workspace).path;
  return {
    list: api.files.list.handler(({ input }) => listFolder(rootOf(input), input.path)),
    index: api.files.index.handler(async ({ input }) => indexFiles(await inside(rootOf(input), input.path))),
    read: api.files.read.handler(({ input }) => readContent(rootOf(input), input.path)),
    write: api.files.write.handler(({ input }) => writeContent(rootOf(input), input)),
    changes: api.files.changes.handler(({ input, context }) =>
      awaitChanges(rootOf(input), input.stamps, context.session.supersede(`files ${input.workspace}`)),
    ),
    locate: api.files.locate.handler(async ({ input }) => {
      const pane = panes.find(input.pane);
      const { workspace } = pane.record;
      if (!workspace) throw new PaddockError('refused', 'An assistant has no workspace, and so no editor.');
      return { workspace, path: await locateFile(rootOf({ workspace }), currentDirectory(pane), input.path) };
    }),
  };
}

export const noteRoutes = ({ notes }: Services) => ({
  get: api.notes.get.handler(({ input }) => notes.get(input.workspace)),
  save: api.notes.save.handler(({ input }) => notes.save(input.workspace, input)),
});

export const devServerRoutes = ({ panes }: Services) => ({
  ports: api.devServers.ports.handler(({ input }) =>
    portsOf(
      panes.all.filter(({ record }) =>
        record.assistant ? record.assistant === input.assistant : record.workspace === input.workspace,
      ),
    ),
  ),
  probe: api.devServers.probe.handler(({ input }) => probe(input.url)),
});
