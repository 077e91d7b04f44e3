import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMIT, createCheckedProject } from '../rig/checked.ts';
import { git, initRepository, write } from '../rig/git.ts';
import { testWith } from '../rig/programs.ts';
import { createProject, openTui, PREFIX } from './rig.ts';

test('the form takes lines and an editor, asks for trust, keeps what was typed, and remembers its choices', async () => {
  const instance = createProject({ config: '[tasks]\nlimit = 0\n' });
  initRepository(instance.project, { 'paddock.toml': '[worktrees]\ncheck = "true"\n' });
  git(instance.project, 'branch', 'next');
  writeFileSync(join(instance.bin, 'edit'), '#!/bin/sh\nread -r more; printf "\\r\\n$1 $more\\r\\n" >> "$2"\n', {
    mode: 0o755,
  });
  const first = openTui(instance);
  await first.shows('Nothing runs here yet');
  first.type(`${PREFIX}nFix the cart.${PREFIX}n\nTwo${PREFIX}d`);
  await first.exited;

  const tui = openTui(instance, [], { env: { EDITOR: 'edit Three' } });
  await tui.shows('Nothing runs here yet');
  tui.command('n');
  await tui.shows('Codex');
  tui.type('\x0f');
  await expect.poll(() => tui.xterm.buffer.active.type).toBe('normal');
  tui.type('lines\r');
  await tui.shows('Three lines');
  tui.type('\t\x1b[C\topus\t\t\tnowhere\r');
  await tui.shows('check = "true"');
  tui.type('y');
  await expect.poll(tui.text).toMatch(/Three lines.*Error.*nowhere/s);
  tui.type(`${PREFIX}e\x15next\r${PREFIX}nAdd a test`);
  await expect.poll(tui.text).toMatch(/│ Add a test.*Claude Code/s);
  tui.type('\x1b[Z\x1b[C\r');

  const same = { agent: 'claude', base: 'next', sandbox: 'host' };
  await expect.poll(instance.tasks).toMatchObject([
    { ...same, title: 'Fix the cart', prompt: 'Fix the cart.\nTwo\nThree lines' },
    { ...same, title: 'Add a test' },
    { agent: 'codex', title: 'Add a test' },
  ]);
  await tui.lacks('New work');
  tui.command('=');
  await expect.poll(tui.text).toMatch(/Agent +claude:opus +codex/);
  const rival = (await instance.json('task', 'ls'))[2];
  await instance.ok('task', 'cancel', rival.id);
  await expect.poll(tui.text).toMatch(/Status +queued +failed/);
  tui.type('\x1b[C\r');
  tui.command('x');
  await expect.poll(tui.text).toMatch(new RegExp(`${rival.branch}.*move the task to the trash`, 's'));
  tui.command('=');
  await tui.shows('2 of 2');
  tui.type('Ky');
  await expect.poll(async () => (await instance.tasks()).map(({ agent }) => agent)).toEqual(['claude', 'codex']);
});

test('a diff takes comments and marks, says when it is behind, and merges only what it showed', async () => {
  const instance = await createCheckedProject('check = "! cat broken 2>/dev/null"');
  const { queue, becomes, api } = instance;
  const code = `printf 'const a = 1;\\nconst b = "\\033[2J";\\nconst c = 3;\\n' > cart.ts; ${COMMIT('notes')}`;
  const cart = await queue('Add a cart', code);
  const broken = await queue('Break it', COMMIT('broken', 'Line 7 is wrong'), { attempts: 0 });
  const { files } = await becomes(cart, { status: 'review' });
  await becomes(broken, { status: 'failed' });
  const tui = openTui(instance);
  await expect.poll(tui.text).toMatch(/◆ Add a cart.*\n +ready +✓ \+4 −0.*! Break it.*\n +failed +✗ \+1 −0/s);
  tui.command('y');
  await tui.shows('2 + const b = "\\u{1b}[2J";');
  const row = () => tui.xterm.buffer.active.getLine(tui.rows().findIndex((text) => text.includes('const a')));
  await expect.poll(() => row().getCell(row().translateToString().indexOf('const')).getFgColor()).toBe(5);

  // On a heading it is still a comment, though `m` and `s` would squash the task.
  tui.type(`cmake sure${PREFIX}i`);
  await tui.shows('─ Inbox');
  tui.command('v');
  await expect.poll(tui.text).toMatch(/› cart\.ts.*const c.*\+ notes/s);
  tui.type('c');
  await expect.poll(tui.text).toMatch(/Comment on cart.ts:1.*make sure/s);
  tui.type('\x15\rjvjcWhy\nthese?\rkkcDrop me\rjd]x');
  await tui.shows('You, on lines 2-3');
  await expect
    .poll(() => api.review.changes({ checkout: files }))
    .toMatchObject({ files: [{ viewed: false }, { viewed: true }] });
  expect(await api.review.comments({ checkout: files })).toMatchObject([
    { path: 'cart.ts', line: 2, text: 'Why\nthese?' },
  ]);

  tui.type('cmake sure');
  await tui.shows('No line of code shows here');
  tui.command('e');

  write(files, { unseen: 'x\n' });
  git(files, 'add', '.');
  git(files, 'commit', '-qm', 'Unseen');
  tui.type('my');
  await tui.shows('It has changed since you opened it');
  expect(instance.filesOnMain()).toEqual([]);
  tui.type(`${PREFIX}ePy`);
  await tui.shows('so nothing was pushed');
  write(files, { loose: 'x\n' });
  tui.type(`${PREFIX}eR`);
  await tui.shows('loose');
  tui.type('my');
  await expect.poll(instance.filesOnMain).toEqual(['loose', 'notes', 'unseen']);
  await tui.shows('─ Break it');

  tui.type(`${PREFIX}vo`);
  await expect.poll(tui.text).toMatch(/Check: failed.*Line 7 is wrong/s);
  tui.command('P');
  await expect.poll(tui.text).toMatch(/Add a cart +merged.*Break it/s);
  tui.command('T');
  await tui.shows('r restore');
  tui.type('r');
  await tui.shows('The trash is empty');
  expect(await instance.json('task', 'ls')).toHaveLength(2);
});

testWith('bwrap')("a sandbox's uncommitted files, which its diff does not show, are not merged", async () => {
  const instance = await createCheckedProject('', { sandbox: 'bwrap' });
  const task = await instance.queue('Boxed', `${COMMIT('shown')}; echo x > unseen`, { attempts: 0 });
  await instance.becomes(task, { status: 'review' });
  const tui = openTui(instance);
  await tui.shows('Boxed');
  tui.command('y');
  await tui.shows('+ shown');
  tui.type('m');
  await tui.shows('Left out: unseen');
  tui.type('K');
  await expect.poll(instance.filesOnMain).toEqual(['shown']);
});

test("another agent's remarks are kept, and merging all that are ready names what it leaves out", async () => {
  const instance = await createCheckedProject('check = "true"');
  const { queue, becomes, bin, home, env } = instance;
  const reviewer = '#!/bin/sh\ncat > /dev/null; printf "one:1: Why this word?\\nThe whole needs a test.\\n"\n';
  writeFileSync(join(bin, 'claude'), reviewer, { mode: 0o755 });
  writeFileSync(join(home, '.profile'), `PATH='${bin}:${env.PATH}'\n`);
  const tasks = [
    await queue('One', 'printf "a\\nb\\n" > one; git add .; git commit -qm one'),
    await queue('Two', COMMIT('two')),
  ];
  const [, two] = await Promise.all(
    tasks.map((task) => becomes(task, { status: 'review', check: { state: 'passed' } })),
  );
  const tui = openTui(instance);
  await tui.shows('2 ready');
  tui.command('y');
  await tui.shows('2 + b');
  tui.type('jjjA');
  await tui.shows('1  Claude Code');
  tui.type('1');
  await expect.poll(tui.text).toMatch(/Why this word\?\s+› +2 \+ b.*a remarks/s);
  tui.type('a');
  await tui.shows('The whole needs a test.');

  tui.command('pmerge-ready\r');
  await expect.poll(tui.text).toMatch(/• One.*• Two/s);
  git(two.files, 'commit', '-qm', 'Unseen', '--allow-empty');
  tui.type('y');
  await expect.poll(tui.text).toMatch(/1 in the merge queue.*Two is left out/s);
  await expect.poll(instance.filesOnMain).toEqual(['one']);
});
