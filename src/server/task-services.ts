import { join } from 'node:path';
import { Clones, type ClonesParts } from '../features/tasks/clones.ts';
import { Dispatcher } from '../features/tasks/dispatcher.ts';
import { FalseStarts } from '../features/tasks/false-starts.ts';
import { Lives } from '../features/tasks/lives.ts';
import { MergedTasks } from '../features/tasks/merged.ts';
import { Merges, type MergesParts } from '../features/tasks/merges.ts';
import { TaskRecords } from '../features/tasks/record.ts';
import { type RemovalParts, TaskRemoval } from '../features/tasks/removal.ts';
import { SandsandboxPanes, type SandsandboxPanesParts } from '../features/tasks/sandbox-panes.ts';
import { SandboxSpecs, type SandboxSpecsParts } from '../features/tasks/sandbox-specs.ts';
import { Tasks, type TasksParts } from '../features/tasks/tasks.ts';
import { Terminals } from '../features/tasks/terminals.ts';
import { KeyedLock } from '../platform/concurrency.ts';
import type { Paths } from '../platform/paths.ts';
import type { Store } from '../platform/store.ts';
import { Sandboxes } from '../sandboxes/sandboxes.ts';

type Parts = SandboxSpecsParts &
  Pick<SandsandboxPanesParts, 'workspaces'> &
  Pick<ClonesParts, 'worktrees'> &
  Pick<TasksParts, 'panes' | 'agents' | 'prompts' | 'history' | 'feed' | 'repositories' | 'trash'> &
  Pick<MergesParts, 'merger'> &
  Pick<RemovalParts, 'reviews' | 'setups'>;

export function createTaskServices(parts: Parts, store: Store, paths: Paths) {
  const sandboxes = new Sandboxes(join(paths.state, 'boxes'), String(parts.facts.get('host')));
  const records = new TaskRecords(store.table('tasks'), parts.feed);
  const base = {
    ...parts,
    sandboxes,
    records,
    specs: new SandboxSpecs({ ...parts, records }),
  };
  const sandboxPanes = new SandsandboxPanes({ ...base, paneFolders: paths.panes });
  const clones = new Clones(base);
  const shared = {
    ...base,
    sandboxPanes,
    clones,
    lives: new Lives({ records, sandboxPanes, clones }),
    locks: new KeyedLock(),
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
      void sandboxPanes.sweep();
      dispatcher.start();
      terminals.start();
    },
    halt(): void {
      terminals.halt();
      dispatcher.halt();
    },
  };
}
