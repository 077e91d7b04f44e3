import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMIT, createCheckedProject } from '../rig/checked.ts';
import { git, initRepository, write } from '../rig/git.ts';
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
  first.type(`${PREFIX}nFix the cart.\nTwo${PREFIX}d`);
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
  tui.type(`${PREFIX}e\x15next\r`);
  await tui.shows('It starts when fewer than');
  tui.type(`${PREFIX}nAdd a test`);
  await tui.shows('Claude Code');
  tui.type('\x1b[Z\x1b[C\r');

  const same = { agent: 'claude', base: 'next', sandbox: 'host' };
  await expect
    .poll(() => instance.json('task', 'ls'))
    .toMatchObject([
      { ...same, title: 'Fix the cart', prompt: 'Fix the cart.\nTwo\nThree lines' },
      { ...same, title: 'Add a test' },
      { agent: 'codex', title: 'Add a test' },
    ]);
  await tui.lacks('New work');
  tui.command('=');
  await expect.poll(tui.text).toMatch(/Agent +claude:opus +codex/);
  tui.type('\x1b[CKy');
  await expect
    .poll(async () => (await instance.json('task', 'ls')).map(({ agent }) => agent))
    .toEqual(['claude', 'codex']);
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

  tui.type('jjjvjcWhy\nthese?\rkkcDrop me\rjd]x');
  await tui.shows('You, on lines 2-3');
  await expect
    .poll(() => api.review.changes({ checkout: files }))
    .toMatchObject({ files: [{ viewed: false }, { viewed: true }] });
  expect(await api.review.comments({ checkout: files })).toMatchObject([
    { path: 'cart.ts', line: 2, text: 'Why\nthese?' },
  ]);

  write(files, { unseen: 'x\n' });
  git(files, 'add', '.');
  git(files, 'commit', '-qm', 'Unseen');
  tui.type('my');
  await tui.shows('It has changed since you opened it');
  expect(instance.filesOnMain()).toEqual([]);
  tui.type(`${PREFIX}eR`);
  await tui.shows('unseen');
  tui.type('my');
  await expect.poll(instance.filesOnMain).toEqual(['notes', 'unseen']);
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
