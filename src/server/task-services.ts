import { join } from 'node:path';
import type { Paths } from '../platform/paths.ts';
import type { Store } from '../platform/store.ts';
import { Turns } from '../platform/turns.ts';
import { Boxes } from '../sandboxes/boxes.ts';
import { BoxPanes, type BoxPanesParts } from '../features/tasks/box-panes.ts';
import { Clones, type ClonesParts } from '../features/tasks/clones.ts';
import { Dispatcher } from '../features/tasks/dispatcher.ts';
import { FalseStarts } from '../features/tasks/false-starts.ts';
import { Lives } from '../features/tasks/lives.ts';
import { MergedTasks } from '../features/tasks/merged.ts';
import { Merges, type MergesParts } from '../features/tasks/merges.ts';
import { TaskRecords } from '../features/tasks/record.ts';
import { type RemovalParts, TaskRemoval } from '../features/tasks/removal.ts';
import { Surroundings, type SurroundingsParts } from '../features/tasks/surroundings.ts';
import { Tasks, type TasksParts } from '../features/tasks/tasks.ts';
import { Terminals } from '../features/tasks/terminals.ts';

type Parts = SurroundingsParts &
  Pick<BoxPanesParts, 'workspaces'> &
  Pick<ClonesParts, 'worktrees'> &
  Pick<TasksParts, 'panes' | 'agents' | 'prompts' | 'history' | 'feed' | 'repositories' | 'trash'> &
  Pick<MergesParts, 'lander'> &
  Pick<RemovalParts, 'reviews' | 'setups'>;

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
  const clones = new Clones(base);
  const shared = {
    ...base,
    boxPanes,
    clones,
    lives: new Lives({ records, boxPanes, clones }),
    turns: new Turns(),
    logins: join(paths.state, 'logins'),
  };
  const dispatcher = new Dispatcher(shared);
  const terminals = new Terminals({ ...shared, dispatcher });
  const merges = new Merges(shared);
  return {
    ...shared,
    terminals,
    merges,
    tasks: new Tasks({ ...shared, dispatcher, folder: paths.tasks }),
    merged: new MergedTasks(shared),
    removal: new TaskRemoval({ ...shared, dispatcher }),
    falseStarts: new FalseStarts(records, parts.feed),
    /** Call once the panes of earlier servers have been adopted. */
    start(): void {
      void boxPanes.sweep();
      dispatcher.start();
      terminals.start();
    },
    halt(): void {
      terminals.halt();
      dispatcher.halt();
    },
  };
}
