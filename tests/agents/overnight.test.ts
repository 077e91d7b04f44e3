// Ten tasks in the evening, and two merges in the morning.

import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { contentOf, git } from '../rig/git.ts';
import { commits, createAgentTasks } from './tasks.ts';

// The mock model does what a marker in its prompt says. A failed check prints one, and a conflict is in a file named after one.
const SHARED = '@@run sh resolve.sh #';

const FILES = {
  'paddock.toml': '[worktrees]\nsetup = "touch set-up"\ncheck = "test -e set-up && ! cat broken 2>/dev/null"\n',
  '.gitignore': 'set-up\n',
  [SHARED]: '',
  'append.sh': `echo $1 >> '${SHARED}' && git commit -qam $1`,
  'break.sh': 'echo "@@run sh $1" > broken && git add broken && git commit -qm "Break for $1"',
  'mend.sh': 'git mv broken mended && git commit -qm mended',
  'fumble.sh': 'echo again >> tries && git add tries && git commit -qm again',
  'resolve.sh': `git rebase $(git rev-parse -q --verify origin/main || echo main) ||
    { sed -i '/^[<=>]/d' '${SHARED}' && git add . && git -c core.editor=true rebase --continue; }`,
};

const PROMPTS = {
  one: commits('one'),
  two: commits('two'),
  mended: '@@run sh break.sh mend.sh',
  never: '@@run sh break.sh fumble.sh',
  three: commits('three'),
  four: commits('four'),
  left: '@@run sh append.sh left',
  right: '@@run sh append.sh right',
  five: commits('five'),
  later: '@@run cp one later && git add later && git commit -qm later',
};

const WITHOUT_ASKING = { claude: '--allowedTools=Bash', codex: '--dangerously-bypass-approvals-and-sandbox' };

/** Gives how to stop that, which gives how often it was done. */
function killAtRandom(instance) {
  const stop = new AbortController();
  const killing = (async () => {
    let kills = 0;
    for (const pause of fc.sample(fc.integer({ min: 200, max: 5000 }), { seed: 19, numRuns: 500, unbiased: true })) {
      await sleep(pause, null, { signal: stop.signal }).catch(() => {});
      if (stop.signal.aborted) break;
      await instance.kill();
      kills++;
    }
    return kills;
  })();
  const end = () => {
    stop.abort();
    return killing;
  };
  onTestFinished(end);
  return end;
}

agentTest('claude', 'codex')(
  'nine of ten tasks reach main once each, and the tenth the inbox, while the server is killed',
  { timeout: 300_000 },
  async () => {
    const { instance } = await createAgentTasks('bwrap', { files: FILES });
    const { project, json, ok } = instance;
    await ok('trust', '--yes');
    const client = await instance.client();
    const standing = () =>
      Object.values(client.getSnapshot().state.tasks)
        .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
        .map(({ title, status, check, error }) => [
          title,
          status,
          check.state,
          check.state === 'failed' && title === 'never' ? null : error,
        ]);
    const settles = (expected) => expect.poll(standing, { timeout: 200_000 }).toEqual(expected);
    const stopKilling = killAtRandom(instance);

    for (const [index, [title, prompt]] of Object.entries(PROMPTS).entries()) {
      const agent = index % 4 < 2 ? 'claude' : 'codex';
      const where = index % 2 ? ['--no-approvals'] : ['--sandbox', 'host', '--', WITHOUT_ASKING[agent]];
      await ok(
        'task',
        'new',
        title,
        '--agent',
        agent,
        '--prompt',
        prompt,
        ...(title === 'later' ? ['--after', 'one'] : []),
        ...where,
      );
    }
    const [ready, never] = [(title) => [title, 'review', 'passed', null], ['never', 'failed', 'failed', null]];
    await settles(
      Object.keys(PROMPTS).map((title) => ({ never, later: ['later', 'queued', 'none', null] })[title] ?? ready(title)),
    );
    const outcomes = { never: 'gave up', later: 'It starts once "one" is merged.' };
    expect((await json('report')).map(({ outcome }) => outcome.split(':')[0])).toEqual(
      Object.keys(PROMPTS).map((title) => outcomes[title] ?? 'ready'),
    );

    expect(await instance.run('task', 'merge', '--ready', '--rm')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/right: It conflicts with main.*codex has been asked/),
    });
    await settles([never, ready('right'), ready('later')]);
    await ok('task', 'merge', '--ready', '--rm');
    expect(await stopKilling()).toBeGreaterThan(2);

    const subjects = git(project, 'log', '--no-merges', '--format=%s', 'main').trim().split('\n');
    expect(subjects.sort()).toEqual(
      [...Object.keys(PROMPTS).filter((title) => title !== 'never'), 'Break for mend.sh', 'Start'].sort(),
    );
    expect([contentOf(project, SHARED), git(project, 'status', '--short')]).toEqual(['left\nright\n', '']);
    expect(await json('inbox')).toMatchObject([
      { kind: 'failed', task: { title: 'never' }, text: expect.stringContaining('@@run sh fumble.sh') },
    ]);
    await expect
      .poll(async () => (await instance.panes()).map(({ label, asleep }) => [label, asleep]))
      .toEqual([
        ['never', true],
        ['never: check', false],
      ]);
  },
);

agentTest('codex')('tasks whose agent is out of quota wait for the reset, and a retry starts one sooner', async () => {
  const { instance, queue, becomes, inReview, model } = await createAgentTasks('bwrap', { settings: 'limit = 1' });
  const tasks = [await queue('codex', '@@quota'), await queue('codex', 'Hello')];
  for (const task of tasks)
    await becomes(task, { status: 'queued', error: null, waiting: expect.stringContaining('codex is out of quota') });
  await instance.kill();
  expect([await instance.json('inbox'), model.prompts.filter((prompt) => prompt.includes('Hello'))]).toEqual([[], []]);
  await instance.ok('task', 'retry', tasks[1].id);
  await inReview(tasks[1], 'Hello');
  await becomes(tasks[0], { status: 'queued' });
});
