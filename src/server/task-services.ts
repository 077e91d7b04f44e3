import { join } from 'node:path';
import type { Paths } from '../platform/paths.ts';
import type { Store } from '../platform/store.ts';
import { Turns } from '../platform/turns.ts';
import { Boxes } from '../sandboxes/boxes.ts';
import { BoxPanes, type BoxPanesParts } from '../tasks/box-panes.ts';
import { Clones, type ClonesParts } from '../tasks/clones.ts';
import { Dispatcher } from '../tasks/dispatcher.ts';
import { FalseStarts } from '../tasks/false-starts.ts';
import { Lives } from '../tasks/lives.ts';
import { MergedTasks } from '../tasks/merged.ts';
import { Merges, type MergesParts } from '../tasks/merges.ts';
import { TaskRecords } from '../tasks/record.ts';
import { type RemovalParts, TaskRemoval } from '../tasks/removal.ts';
import { Surroundings, type SurroundingsParts } from '../tasks/surroundings.ts';
import { Tasks, type TasksParts } from '../tasks/tasks.ts';
import { Terminals } from '../tasks/terminals.ts';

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
