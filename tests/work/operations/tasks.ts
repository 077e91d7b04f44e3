// Giving a task work: by a reply, in a take-over, or behind Paddock's back.

import { expect } from 'vitest';
import { git } from '../../rig/git.ts';
import { shellFor } from '../edits.ts';
import { waitForTasks } from '../observe.ts';
import { BASE } from '../world.ts';
import { checkEdits } from './checkouts.ts';

const OBEY = 'if [ -n "$PADDOCK_REPLY" ]; then eval "$PADDOCK_REPLY"; else eval "$PADDOCK_PROMPT"; fi';

function checkSaved({ step, after }) {
  const { head } = after.places[step.at];
  const saved = after.branches[step.at] ?? after.branches[BASE];
  expect(saved.ancestors, `Rule 1: the branch of ${step.at} has its commits`).toContain(head.id);
}

function checkTurn(context) {
  checkEdits(context);
  checkSaved(context);
}

export const newTask = {
  async run({ world, step, before }) {
    const { id, files } = await world.api.tasks.create({
      path: world.project,
      title: step.at,
      branch: step.at,
      prompt: shellFor(step),
      args: ['sh', '-c', OBEY],
      attempts: 0,
      env: world.env,
    });
    world.addPlace(step.at, { kind: 'task', id, path: files, start: before.branches[BASE] });
  },
  check: checkTurn,
};

export const reply = {
  async run({ world, step, place }) {
    await world.api.tasks.sendBack({ task: place.id, text: shellFor(step), env: world.env });
    await waitForTasks(world);
  },
  check: checkTurn,
};

/** As a job that the agent left running would, after its turn was saved. */
export const commitInBackground = {
  run({ world, step, place }) {
    world.shell(place.path, shellFor(step));
    git(place.path, 'add', '--', ...step.edits.map(({ path }) => path));
    git(place.path, 'commit', '-qm', 'Late');
  },
  check: checkEdits,
};

export const takeOver = {
  run: ({ world, place }) => world.api.tasks.open({ task: place.id, mode: 'take-over', env: world.env }),
  check: ({ step, after }) => expect(after.tasks[step.at].status).toBe('held'),
};

export const typeInShell = {
  async run({ world: { api }, step, before }) {
    const pane = before.tasks[step.at].takenOverIn;
    // The quotes keep the echo of the line from passing for its output.
    const line = `${shellFor(step)}; echo fin''ished ${step.number}.`;
    await api.panes.send({ pane, bytes: new TextEncoder().encode(line), enter: true });
    await api.panes.wait({ pane, until: { text: `finished ${step.number}.` } });
  },
  check: checkEdits,
};

export const close = {
  run: ({ world, place }) => world.api.tasks.close({ task: place.id }),
  check(context) {
    expect(context.after.tasks[context.step.at].status).not.toBe('held');
    checkSaved(context);
  },
};
