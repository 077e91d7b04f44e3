import fc from 'fast-check';
import { expect, test } from 'vitest';
import { transition } from './life.ts';
import { upgraded } from './upgrade.ts';

const stored = (fields = {}, own = {}) => ({
  agent: 'claude',
  status: 'queued',
  pane: null,
  takenOverIn: null,
  error: null,
  commits: 0,
  uncommitted: null,
  ...fields,
  own: { saved: '0', next: null, earlier: [], turn: -1, hold: null, ...own },
});

/** A task, with a clone whose commits are numbered. `crash` drops the effects that are still to be done. */
function createWorld(attempts) {
  const task = upgraded(stored());
  const world = {
    task: { ...task, own: { ...task.own, attempts } },
    handedBack: 0,
    inClone: 0,
    onBranch: 0,
    landed: 0,
    savesFail: false,
    crashes: false,
  };
  const answerTo = (effect) => {
    if (effect === 'stop') return { type: 'stopped' };
    if (world.savesFail) return { type: 'save-failed', error: 'No.', leftCommits: false };
    world.onBranch = world.inClone;
    const head = `${world.inClone}`;
    const commits = world.inClone - world.landed;
    return {
      type: 'saved',
      saved: {
        head,
        agreed: head,
        commits,
        uncommitted: null,
        ignoredFolders: [],
        fingerprint: { tree: head, edits: head, loose: [] },
      },
    };
  };
  const apply = (event) => {
    const next = transition(world.task, event, 'now');
    if ('refusal' in next) return false;
    world.task = next.task;
    if (world.crashes) return true;
    for (const effect of next.effects) if (effect === 'stop' || effect === 'save') apply(answerTo(effect));
    return true;
  };
  return Object.assign(world, { apply });
}

function endCheck(world, passed) {
  if (!world.task.own.checking) return;
  const wasWaiting = world.task.own.awaitsCheck;
  world.apply({ type: 'job-started', role: 'check', pane: 'c' });
  world.apply({ type: 'save-wanted' });
  world.apply({ type: 'checked', pane: 'c', outcome: { passed, summary: 'Output' }, userIsThere: false });
  if (wasWaiting && world.task.status === 'queued') world.handedBack++;
}

const STEPS = {
  passCheck: (world) => endCheck(world, true),
  failCheck: (world) => endCheck(world, false),
  start: (world) => world.apply({ type: 'dispatched', pane: 'p' }) && world.apply({ type: 'started' }),
  commit: (world) => (world.inClone += Number(!!(world.task.pane ?? world.task.takenOverIn))),
  prompt: (world) => world.apply({ type: 'prompted' }),
  end: (world) => world.apply({ type: 'ended', failure: null, projectCheck: 'trusted' }),
  fail: (world) => world.apply({ type: 'ended', failure: 'It broke.' }),
  closePane: (world) => world.task.status !== 'running' && world.apply({ type: 'pane-closed' }),
  reply(world) {
    if (world.apply({ type: 'replied', text: 'More' })) world.handedBack = 0;
  },
  cancel: (world) => world.apply({ type: 'cancelled' }),
  takeOver: (world) => world.apply({ type: 'taken-over', pane: 't' }) && world.apply({ type: 'terminal-opened' }),
  close: (world) => world.apply({ type: 'closing' }) && !world.crashes && world.apply({ type: 'closed', told: 'Back' }),
  beginMerge: (world) => world.apply({ type: 'merging', into: 'main' }),
  land(world) {
    if (!world.task.own.mergingInto) return;
    world.landed = world.onBranch;
    world.apply({ type: 'merged', merged: { into: 'main', commit: `${world.landed}` } });
  },
  giveUpMerge(world) {
    if (world.task.merging) world.handedBack = 0;
    world.apply({ type: 'not-merged' });
  },
  refusedRemoval: (world) => world.apply({ type: 'removing', force: true }) && world.apply({ type: 'not-removed' }),
  toggleSaves: (world) => (world.savesFail = !world.savesFail),
};

const ASKS = {
  reply: { type: 'replied', text: 'More' },
  retry: { type: 'replied' },
  check: { type: 'check-wanted' },
  cancel: { type: 'cancelled' },
  'take-over': { type: 'taken-over', pane: 't' },
  close: { type: 'closing' },
  merge: { type: 'merging', into: 'main' },
  remove: { type: 'removing', force: false },
};

test('whatever happens, and wherever the server dies, no commit goes unnoticed and no step stays under way', () => {
  const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.nat(5));
  fc.assert(
    fc.property(fc.array(step, { minLength: 20, maxLength: 60 }), fc.nat(2), (steps, attempts) => {
      const world = createWorld(attempts);
      for (const [name, luck] of steps) {
        world.crashes = luck === 0 && name !== 'refusedRemoval' && name !== 'takeOver';
        STEPS[name](world);
        if (world.crashes) Object.assign(world, { crashes: false }).apply({ type: 'recovered', hasStarted: true });

        const { task, inClone, onBranch, landed } = world;
        expect(task.own.step).toBeNull();
        if (inClone > onBranch && task.pane === null) expect(task.unsaved).toBe(true);
        if (task.status === 'done') expect([inClone, task.unsaved, task.pane]).toEqual([landed, false, null]);
        expect(task.status === 'held').toBe(task.own.hold !== null);
        const allowed = Object.keys(ASKS).filter((action) => 'task' in transition(task, ASKS[action], 'now'));
        expect(task.actions.filter((action) => action !== 'fix')).toEqual(allowed);
        expect(world.handedBack).toBeLessThanOrEqual(attempts);
        if (task.own.awaitsCheck) expect([task.status, task.check.state]).toEqual(['running', 'running']);
        if (task.check.state === 'passed') expect(task.own.checked.tree).toBe(task.head);
      }
    }),
    { numRuns: 300 },
  );
});

test('what version 1 kept in a turn of -1, or in the words of an error, becomes a field', () => {
  const cannot = 'Its commits could not be saved, and its files have been left as they are.\nWhy';
  expect([
    upgraded(stored({ status: 'running' })),
    upgraded(stored({ status: 'failed', error: `It broke.\n${cannot}` }, { turn: 2 })),
    upgraded(stored({ status: 'failed', error: 'It broke.\nBadly' }, { turn: 2 })),
  ]).toMatchObject([
    { unsaved: true, own: { step: 'starting', turn: 0 } },
    { unsaved: true, error: `It broke.\n${cannot}`, own: { step: null, failure: 'It broke.', saveError: cannot } },
    { unsaved: false, own: { failure: 'It broke.\nBadly', saveError: null } },
  ]);
});
