// One Paddock with one repository, and what the model remembers of all that was done there.

import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCrashes } from '../rig/crash.ts';
import { git } from '../rig/git.ts';
import { createTaskInstance } from '../rig/tasks.ts';
import { FIRST_FILES } from './edits.ts';

export const BASE = 'main';
export const SECOND_BRANCH = 'staging';

export async function createWorld({ autocrlf }) {
  const crashes = createCrashes();
  const instance = createTaskInstance('bwrap', { settings: 'network = "none"', files: FIRST_FILES, env: crashes.env });
  const { project, env } = instance;
  git(project, 'branch', SECOND_BRANCH);
  if (autocrlf) appendFileSync(join(instance.home, '.gitconfig'), '[core]\nautocrlf = true\n');
  const { api } = await instance.client();
  const run = (cwd, program, args) => execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

  const world = {
    root: instance.root,
    project,
    env,
    api,

    /** These two run as the user, with the user's git settings. */
    git: (cwd, ...args) => run(cwd, 'git', args).trimEnd(),
    shell: (cwd, line) => run(cwd, 'sh', ['-c', line]),

    /** Gives the name of the point, or null if `operation` passed fewer. */
    crashDuring: (nth, operation) => crashes.during({ status: () => api.server.status({}) }, nth, operation),

    /** Checkouts and tasks by name, which is also their branch. Removed ones stay here. */
    places: new Map(),
    /** Every edit, by its marker. */
    edits: new Map(),
    /** The markers that must not be lost: all but those that the user overwrote. */
    owed: new Set(),
    /** What each trash entry must bring back, by its id. */
    trashed: new Map(),
    /** The base's last merge, while nothing has been built on it. */
    lastMerge: null,

    addPlace(name, details) {
      // `merges` is of `{ head, into, result }`. `changed` is the paths that were edited there.
      world.places.set(name, { name, merges: [], changed: new Set(), shown: null, ...details });
      world.lastMerge = null;
    },
  };
  world.addPlace(BASE, { kind: 'checkout', path: project });
  return world;
}
