import { expect, test } from 'vitest';
import { addServed } from '../rig/served.ts';
import { createProject, openTui, PREFIX, startAgent } from './rig.ts';

test.for([
  ['the workspace', []],
  ['attach', ['attach', 'ada', '--control']],
])('%s knows the prefix by its place, follows the theme, and copies words', async ([, args]) => {
  const instance = createProject();
  const ada = await startAgent(instance, 'ada');
  const tui = openTui(instance, args);
  ada.say('\x1b[?2031h世界 at (src/app.ts), then\r\nmore');
  await tui.shows('more');
  expect(tui.output()).toContain('\x1b[?2031h\x1b]11;?');
  await expect.poll(() => instance.pane(ada)).toMatchObject({ control: expect.anything() });
  tui.type('\x1b]11;rgb:ffff/ffff/f0f0\x07');
  await expect.poll(ada.heard).toBe('\x1b[?997;2n');
  tui.type('\x1b[?997;1n');
  await expect.poll(ada.heard).toBe('\x1b[?997;2n\x1b[?997;1n');

  // Ctrl-g and h, on a Russian layout.
  tui.type('\x1b[1087::103;5u\x1b[1088::104u');
  await tui.shows('q quit');
  tui.type('klvwey' + 'wwWy' + '$bvj0ly');
  await expect.poll(tui.copied).toEqual(['界 at', 'src/app.ts', 'then\nmo']);
  tui.type(`q!${PREFIX}d`);
  await tui.exited;
  await expect.poll(ada.heard).toBe('\x1b[?997;2n\x1b[?997;1n!');
  expect(tui.output()).toContain('\x1b[?2031l');
});

test("a program's notification is an inbox item and an alert, on any host, until it is seen or typed to", async () => {
  const [instance, far] = [createProject(), createProject()];
  const [ada] = await Promise.all([startAgent(far, 'ada'), addServed(instance, far)]);
  const tui = openTui(instance);
  await tui.shows('far/project');
  ada.say('\x1b]9;4;1;50\x07\x1b]777;notify;Build;done; 3 警告\x1b\\');
  await expect.poll(tui.output).toContain('\x1b]9;Paddock: ada has news · project on far: Build: done; 3 警告\x1b\\');
  await far.kill();
  expect(await far.json('inbox')).toMatchObject([{ kind: 'notice', pane: ada.id, text: 'Build: done; 3 警告' }]);
  await far.ok('send', 'ada', 'x');
  await expect.poll(() => far.json('inbox')).toEqual([]);

  await tui.lacks('needs you');
  ada.say('\x1b]9;Tests pass\x07');
  await tui.shows('1 needs you');
  tui.command('i');
  await expect.poll(tui.text).toMatch(/far\/ada +notice +Tests pass.*x seen/s);
  tui.type('x');
  await tui.shows('Nobody needs you');
  tui.type(`q${PREFIX}jhi`);
  await expect.poll(ada.heard).toBe('xhi');
});
