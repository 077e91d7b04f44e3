import { expect } from 'vitest';
import { commit, git, write } from '../rig/git.ts';
import { GITHUB_ENV, startGitHub } from '../rig/github.ts';
import { testWith } from '../rig/programs.ts';
import { createTaskInstance } from '../rig/tasks.ts';

/** The shortest wait between polls is then 30 ms. */
const QUICK = { PADDOCK_TEST_HURRY: 'poll:1000' };

/** Commits what it was last told. */
const WORK = 'printf %s "$PADDOCK_PROMPT$PADDOCK_REPLY" > told; git add told; git commit -qm "Do it" -m Why';

const LOG = ['\x1b[31mexpected 2, got 3\x1b[0m', '##[error]Exit code 1.', 'Cleaning up']
  .map((line) => `2030-01-01T00:00:00.0000000Z ${line}\n`)
  .join('');

async function setUp(sandbox, env = QUICK) {
  const paddock = createTaskInstance(sandbox, { env: { ...GITHUB_ENV, ...env } });
  const github = await startGitHub(paddock);
  const tipOf = (branch, repository) => git(github.bare(repository), 'rev-parse', branch).trim();
  const stands = (task, fields) => expect.poll(() => paddock.now({ id: task })).toMatchObject(fields);
  const feedback = async () =>
    (await paddock.query((api) => api.inbox.list({}))).find(({ task }) => task?.topic === 'pull-request')?.text ?? '';
  /** Returns once all that GitHub holds now has been read and dealt with. */
  async function polled() {
    const before = github.count('PaddockStatuses');
    await expect.poll(() => github.count('PaddockStatuses')).toBeGreaterThan(before + 1);
  }
  async function branchWith(branch) {
    const folder = await paddock.isolate(branch);
    commit(folder, { [branch]: 'one\n' });
    return folder;
  }
  return { paddock, github, tipOf, stands, feedback, polled, branchWith };
}

testWith('gh', 'bwrap')("an issue's task goes through red checks, comments and a crash to its merge", async () => {
  const { paddock, github, tipOf, stands, feedback, polled } = await setUp('bwrap');
  const issue = github.addIssue('Sums are off', 'One and one is $(three).');
  const flags = ['--issue', `#${issue.number}`, '--prompt', 'Add a test.'];
  const task = await paddock.json('task', 'new', ...flags, '--', 'sh', '-c', WORK);
  const { head, branch, title } = await paddock.reaches(task, 'review');
  expect(title).toBe('Sums are off');
  expect(git(paddock.project, 'show', `${branch}:told`)).toMatch(
    /issues\/\d+.*> One and one is \$\(three\).*Add a test/s,
  );
  expect(git(github.bare(), 'branch')).toBe('* main\n');

  expect(await paddock.ok('task', 'pr', task.id, '--draft')).toBe(`${github.pulls[0].url}\n`);
  const [pull] = github.pulls;
  expect(pull).toMatchObject({ label: branch, base: 'main', title, body: `Why\n\nCloses #${issue.number}` });
  expect(tipOf(branch)).toBe(head);
  await stands(task.id, { pullRequest: { url: pull.url, state: 'draft', checks: 'none', review: 'none' } });

  const job = pull.job('test', 'FAILURE', LOG);
  job.checkSuite.status = 'IN_PROGRESS';
  await stands(task.id, { pullRequest: { checks: 'failed' } });
  expect(await feedback()).toBe('');
  job.checkSuite.status = 'COMPLETED';
  pull.job('expired', 'TIMED_OUT');
  pull.status('lint', 'ERROR', 'Two warnings');
  pull.comment('Hidden spam', { isMinimized: true });
  pull.comment('Thanks!', { author: null });
  pull.review('PENDING', 'Unsent', [{ path: 'told', line: 1, body: 'Unsent too' }]);
  pull.review('CHANGES_REQUESTED', 'Not yet', [
    { path: 'told', line: 1, body: 'Rename this' },
    { path: 'told', line: 2, body: 'Settled', isResolved: true },
  ]);
  await expect.poll(feedback).toContain('reviewer wrote on "told", line 1:\n> Rename this');
  const text = await feedback();
  expect(text).toMatch(/"CI \/ test" failed.*:\n> expected 2, got 3\n> ##\[error\]Exit code 1.\n\n/);
  expect(text).toMatch(/"CI \/ expired" failed.*:\n> Its log could not be read/);
  for (const part of ['"lint" failed:\n> Two warnings', 'ghost wrote:\n> Thanks!', 'asked for changes:\n> Not yet'])
    expect(text).toContain(part);
  expect(text).not.toMatch(/Hidden|Unsent|Settled/);

  await paddock.kill();
  const readings = github.count('PaddockComments');
  await polled();
  expect([await feedback(), github.count('PaddockComments')]).toEqual([text, readings]);
  await stands(task.id, { status: 'review', head, pullRequest: { review: 'changes-requested' } });

  await paddock.ok('task', 'fix', task.id);
  const fixed = await paddock.reaches(task, 'review');
  expect(git(paddock.project, 'show', `${branch}:told`)).toContain(text);
  pull.comment('One more thing');
  await expect.poll(feedback).toContain('One more thing');
  expect(await feedback()).not.toMatch(/Rename|failed/);
  expect(tipOf(branch)).toBe(head);

  await paddock.ok('task', 'pr', task.id);
  expect([tipOf(branch), github.pulls.length]).toEqual([fixed.head, 1]);
  pull.job('test', 'SUCCESS');
  pull.review('APPROVED', '');
  await stands(task.id, { pullRequest: { checks: 'passed', review: 'approved' } });
  const squashed = pull.merge();
  await stands(task.id, {
    status: 'done',
    merged: { into: 'main', commit: squashed },
    pullRequest: { state: 'merged' },
  });
  expect(git(paddock.project, 'rev-parse', 'origin/main').trim()).toBe(squashed);
  expect(await feedback()).toBe('');
});

testWith('gh')("a fork's pull request names its owner, and only what Paddock pushed is ever replaced", async () => {
  const { paddock, github, tipOf, stands, branchWith } = await setUp('host');
  git(paddock.project, 'remote', 'rename', 'origin', 'upstream');
  git(paddock.project, 'remote', 'add', 'origin', github.addRepository('me/shop'));
  github.addRepository('other/shop');
  git(github.bare('other/shop'), 'branch', 'topic');
  github.addPull({ headRefName: 'other:topic', baseRefName: 'main' });
  const topic = await branchWith('topic');
  write(topic, { loose: '' });

  const opened = await paddock.run('worktree', 'pr', 'topic', '--title=--web', '--body', '$(x)');
  const [, pull] = github.pulls;
  expect(opened).toMatchObject({ stdout: `${pull.url}\n`, stderr: expect.stringContaining('not pushed: loose') });
  expect(pull).toMatchObject({ label: 'me:topic', title: '--web', body: '$(x)', draft: false });

  git(topic, 'clean', '-fq');
  git(topic, 'commit', '-q', '--amend', '-m', 'Rewritten');
  expect((await paddock.run('task', 'pr', 'topic', '--title', 'New')).stderr).toContain('already open');
  expect(tipOf('topic', 'me/shop')).toBe(git(topic, 'rev-parse', 'HEAD').trim());

  const fork = github.bare('me/shop');
  const theirs = git(fork, 'commit-tree', '-p', 'topic', '-m', 'Theirs', 'topic^{tree}').trim();
  git(fork, 'update-ref', 'refs/heads/topic', theirs);
  const pushed = git(topic, 'rev-parse', 'HEAD').trim();
  git(topic, 'commit', '-q', '--amend', '-m', 'Rewritten again');
  const refused = await paddock.run('task', 'pr', 'topic');
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('commits that Paddock did not push') });
  expect(tipOf('topic', 'me/shop')).toBe(theirs);

  git(topic, 'reset', '-q', '--hard', pushed);
  const squashed = pull.merge();
  await stands('topic', { status: 'done', merged: { commit: squashed } });
  expect(git(paddock.project, 'rev-parse', 'upstream/main').trim()).toBe(squashed);
});

testWith('gh')('pull requests are asked about together, through outages, and only while they are open', async () => {
  const { paddock, github, stands, feedback, polled, branchWith } = await setUp('host');
  const folders = [await branchWith('one'), await branchWith('two'), await branchWith('three')];
  expect(await paddock.json('task', 'pr', 'one', 'two', 'three')).toMatchObject(
    github.pulls.map(({ url }) => ({ url })),
  );
  const [one, two, three] = github.pulls;
  const problems = async () => (await paddock.status()).problems.map(({ message }) => message).join();
  const lastAsked = () => github.calls.findLast(({ name }) => name === 'PaddockStatuses').variables.ids;
  await expect.poll(lastAsked).toEqual([one.id, two.id, three.id]);

  github.outage = { status: 403, body: { message: 'You have exceeded a secondary rate limit.' } };
  await expect.poll(problems).toContain('secondary rate limit');
  github.outage = null;
  two.isHidden = true;
  three.job('the first', 'SUCCESS');
  three.checks.push(...Array(99).fill(three.checks[0]));
  three.status('the last', 'FAILURE', 'On the second page');
  await expect.poll(feedback).toContain('On the second page');
  await expect.poll(problems).toContain(`does not show ${two.url}`);

  Object.assign(two, { isHidden: false, state: 'CLOSED' });
  commit(folders[0], { later: '' });
  one.merge();
  await stands('one', { status: 'review', merged: null, pullRequest: { state: 'merged' } });
  await stands('two', { status: 'review', pullRequest: { state: 'closed' } });
  await polled();
  expect([lastAsked(), await problems()]).toEqual([[three.id], '']);

  await paddock.ok('task', 'pr', 'one');
  await stands('one', { pullRequest: { url: github.pulls[3].url, state: 'open' } });
});

testWith('gh')('what cannot be done is refused with its cause, and nothing is pushed or queued', async () => {
  const { paddock, github, branchWith } = await setUp('host', {});
  const refusal = async (...args) => {
    const { code, stderr } = await paddock.run(...args);
    return code === 0 ? 'It went through.' : stderr;
  };
  const fromIssue = (issue) => refusal('task', 'new', '--issue', issue, '--', 'true');
  expect(await fromIssue('soon')).toContain('"soon" names no issue');
  expect(await fromIssue('7')).toContain('Could not resolve to an issue');
  expect(await fromIssue(`${github.addIssue('A', '', { kind: 'pull' }).number}`)).toContain('is a pull request');
  expect(await paddock.query((api) => api.tasks.list({}))).toEqual([]);

  await paddock.isolate('empty');
  await branchWith('topic');
  expect(await refusal('task', 'pr', 'empty')).toContain('no commits that main lacks');
  expect(await refusal('task', 'pr', 'empty', 'topic', '--title', 'A')).toContain('for one pull request');
  expect(await refusal('task', 'pr', 'topic', { env: { GH_TOKEN: 'wrong' } })).toContain('401');
  expect(git(github.bare(), 'branch')).toBe('* main\n');

  const { url, number } = github.addIssue('Elsewhere', '', { repository: 'acme/plans' });
  const task = await paddock.json('task', 'new', '--issue', `${url}#issuecomment-1`, '--', 'sh', '-c', WORK);
  await paddock.reaches(task, 'review');
  await paddock.ok('task', 'pr', task.id, '--body', 'Mine');
  expect(github.pulls).toMatchObject([{ title: 'Elsewhere', body: `Mine\n\nCloses acme/plans#${number}` }]);
});
