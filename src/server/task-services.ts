import { join } from 'node:path';
import type { Paths } from '../platform/paths.ts';
import type { Store } from '../platform/store.ts';
import { Turns } from '../platform/turns.ts';
import { Boxes } from '../sandboxes/boxes.ts';
import { BoxPanes, type BoxPanesParts } from '../tasks/box-panes.ts';
import { Clones, type ClonesParts } from '../tasks/clones.ts';
import { Dispatcher } from '../tasks/dispatcher.ts';
import { FalseStarts } from '../tasks/false-starts.ts';
import { TaskRecords } from '../tasks/record.ts';
import { Surroundings, type SurroundingsParts } from '../tasks/surroundings.ts';
import { Tasks, type TasksParts } from '../tasks/tasks.ts';
import { Terminals } from '../tasks/terminals.ts';

type Parts = SurroundingsParts &
  Pick<BoxPanesParts, 'workspaces'> &
  Pick<ClonesParts, 'worktrees'> &
  Pick<TasksParts, 'panes' | 'agents' | 'prompts' | 'history' | 'feed' | 'repositories' | 'lander'>;

export function createTaskServices(parts: Parts, store: Store, paths: Paths) {
  const boxes = new Boxes(join(paths.state, 'boxes'), String(parts.facts.get('host')));
  const records = new TaskRecords(store.table('tasks'), parts.feed);
  const base = {
    ...parts,
    boxes,
    records,
    surroundings: new Surroundings({ ...parts, records }),
  };
  const boxPanes = new BoxPanes({ ...base, paneFolders: paths.panes });
  const shared = {
    ...base,
    boxPanes,
    clones: new Clones(base),
    turns: new Turns(),
    logins: join(paths.state, 'logins'),
  };
  const dispatcher = new Dispatcher(shared);
  const terminals = new Terminals({ ...shared, dispatcher });
  return {
    ...{ ...shared, terminals, tasks: new Tasks({ ...shared, dispatcher, folder: paths.tasks }) },
    falseStarts: new FalseStarts(records, parts.feed),
    /** Call once the panes of earlier servers have been adopted. */
    start(): void {
      void boxPanes.sweep();
      terminals.start();
      dispatcher.start();
    },
    halt(): void {
      terminals.halt();
      dispatcher.halt();
    },
  };
}
