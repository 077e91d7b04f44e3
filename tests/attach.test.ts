import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createInstance } from './rig/instance.ts';
import { testWith } from './rig/programs.ts';
import { openTerminal } from './rig/terminal.ts';
import { showInXterm } from './rig/xterm.ts';

async function attach(instance, pane, text, ...options) {
  const terminal = openTerminal(instance, ['attach', pane.id, ...options]);
  await expect.poll(terminal.text).toContain(text);
  return terminal;
}

test('an observer sends nothing, takes control when asked, and detaches leaving the terminal as it was', async () => {
  const instance = createInstance();
  const pane = await instance.recorder('\\033[?1000;1006h');
  const terminal = await attach(instance, pane, 'ready');
  terminal.type('dropped');
  await expect.poll(terminal.text).toContain('Ctrl-g c takes control');
  terminal.type('\x07c');
  await expect.poll(() => terminal.xterm.modes.mouseTrackingMode).toBe('vt200');
  terminal.type('안녕\x13\x07\x07\x1b[<0;3;3M\x07d');

  expect(await terminal.exited).toBe(0);
  await expect.poll(terminal.text).toBe(`Detached from ${pane.name}.`);
  expect(terminal.xterm.modes).toMatchObject({ mouseTrackingMode: 'none', bracketedPasteMode: false });
  await expect.poll(pane.received).toBe('안녕\x13\x07\x1b[<0;3;3M');
  expect(await instance.pane(pane)).toMatchObject({ control: null, cols: 100, rows: 30 });
});

test('it carries on through a kill of the server, and never sends what was typed meanwhile', async () => {
  const instance = createInstance();
  const pane = await instance.recorder();
  const terminal = await attach(instance, pane, 'ready', '--control');
  terminal.type('before ');
  await expect.poll(pane.received).toBe('before ');
  const { pid, keeperPid } = await instance.status();
  process.kill(keeperPid, 'SIGSTOP');
  process.kill(pid, 'SIGKILL');
  await expect.poll(terminal.text).toContain('Reconnecting');
  terminal.type('lost \x07?');
  await expect.poll(terminal.text).toContain('d detach,');
  process.kill(keeperPid, 'SIGCONT');

  await expect.poll(async () => (await instance.pane(pane)).control).not.toBe(null);
  await expect.poll(terminal.text).toBe('ready');
  terminal.type('after');
  await expect.poll(pane.received).toBe('before after');
});

test('kitty keys are asked for again on each attach, and the prefix is known in that encoding', async () => {
  const instance = createInstance();
  const pane = await instance.recorder('\\033[>3u');
  for (let round = 1; round <= 2; round++) {
    const terminal = await attach(instance, pane, 'ready', '--control');
    expect(terminal.output()).toContain('\x1b[=3;1u');
    terminal.type('\x1b[13;2u\x1b[103;5u\x1b[103;5:3ud');
    expect(await terminal.exited).toBe(0);
    await expect.poll(pane.received).toBe('\x1b[13;2u'.repeat(round));
  }
});

test('a paste is never a command, and only the client in control gets a clipboard write, once', async () => {
  const instance = createInstance();
  const copy = `\x1b]52;c;${Buffer.from('héllo 世界').toString('base64')}\x07`;
  writeFileSync(join(instance.project, 'copy'), copy);
  const pane = await instance.script(
    'stty -echo; echo ready; read line; cat copy; echo got $(printf %s "$line" | wc -c); cat',
  );
  const [observer, controller] = [
    await attach(instance, pane, 'ready'),
    await attach(instance, pane, 'ready', '--control'),
  ];
  expect(await openTerminal(instance, ['attach', pane.id, '--control']).exited).toBe(1);
  controller.type('\x1b[200~a\x07d\n\x1b[201~');
  for (const terminal of [observer, controller]) await expect.poll(terminal.text).toContain('got 3');

  const later = await attach(instance, pane, 'got 3', '--take');
  expect([observer, controller, later].map((terminal) => terminal.output().split(copy).length - 1)).toEqual([0, 1, 0]);
  await expect.poll(controller.text).toContain('Control was taken');
  await instance.ok('stop', pane.id, '--yes');
  expect(await later.exited).toBe(0);
});

test('a synchronized frame that arrives in pieces is shown whole', async () => {
  const instance = createInstance();
  // Each read ends in the middle of a frame, so a painter that looked only between reads would show nothing whole.
  const frames =
    "printf '\\033[?2026h'; for n in $(seq 40); do printf '\\033[H%s\\n' top$n; printf 'low%s\\n\\033[?2026l\\033[?2026h\\033[Htorn' $n; done";
  const pane = await instance.script(`echo ready; read go; ${frames}; printf '\\033[Hfinal\\033[?2026l'; cat`);
  const terminal = await attach(instance, pane, 'ready', '--control');
  terminal.type('\r');
  await expect.poll(terminal.text).toContain('final\nlow40');
  expect(terminal.output()).not.toContain('torn');
});

const PROGRAMS = [
  [
    'vim',
    ['vim', '-u', 'NONE', '-c', 'set mouse=a ttymouse=sgr', '-c', 'vsplit', 'notes'],
    'line 1',
    'Go漢字\x1b',
    '漢字',
  ],
  ['less', ['less', 'notes'], 'line 1', '/line 150\r', 'line 160'],
  ['htop', ['htop', '--delay', '100', '--pid', '1'], 'Help', 'h', 'select sort column'],
  [
    'tmux',
    [
      'tmux',
      '-S',
      'socket',
      '-f',
      '/dev/null',
      'new',
      'cat',
      ';',
      'set',
      'status',
      'off',
      ';',
      'splitw',
      '-h',
      'echo inner; cat',
    ],
    'inner',
    'typed\r',
    'typed',
  ],
];

for (const [name, command, first, keys, after] of PROGRAMS) {
  testWith(name)(`${name} comes back exactly, in a terminal and in xterm.js, after the server is killed`, async () => {
    const instance = createInstance();
    writeFileSync(
      join(instance.project, 'notes'),
      Array.from({ length: 200 }, (_, line) => `line ${line + 1}\n`).join(''),
    );
    const pane = await instance.json('new', '--size', '100x30', '--', ...command);
    const terminal = await attach(instance, pane, first, '--control');
    const live = showInXterm(await instance.client(), pane);
    terminal.type(keys);
    await expect.poll(terminal.text).toContain(after);
    const stateOf = ({ modes, buffer: { active } }) => [modes, active.cursorX, active.cursorY];
    await expect.poll(() => live.text() === terminal.text()).toBe(true);
    terminal.hangUp();
    await terminal.exited;
    // This one has followed the program's own bytes, and from now on stays as it is.
    live.view.close();

    await instance.kill();
    const again = await attach(instance, pane, after, '--control');
    const fresh = showInXterm(await instance.client(), pane);
    await expect.poll(fresh.text).toContain(after);
    await expect.poll(() => [fresh.text(), again.text()]).toEqual([live.text(), live.text()]);
    expect(fresh.terminal.buffer.active.type).toBe('alternate');
    expect(fresh.terminal.modes).toEqual(live.terminal.modes);
    expect(stateOf(again.xterm).slice(1)).toEqual(stateOf(fresh.terminal).slice(1));
  });
}
