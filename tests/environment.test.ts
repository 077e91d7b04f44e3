import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createInstance } from './rig/instance.ts';
import { showInXterm } from './rig/xterm.ts';

function standIn(folder, name, script) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

test("a pane gets its caller's environment without its parents' markers", async () => {
  const instance = createInstance({ env: { FIRST_CALLER: 'yes' } });
  await instance.ok('ls');
  const markers = [
    'CLAUDECODE',
    'CLAUDE_CODE_ENTRYPOINT',
    'CODEX_THREAD_ID',
    'GEMINI_CLI',
    'OPENCODE',
    'TMUX',
    'TMUX_PANE',
  ];
  markers.push(
    'ZELLIJ',
    'STY',
    'VSCODE_PID',
    'TERM_PROGRAM',
    'NVIM',
    'INSIDE_EMACS',
    'KITTY_WINDOW_ID',
    'CURSOR_AGENT',
  );
  const kept = {
    HTTPS_PROXY: 'http://proxy:1',
    ANTHROPIC_API_KEY: 'k',
    CLAUDE_CODE_USE_BEDROCK: '1',
    CODEX_HOME: '/c',
    ODD: "a 'b'\n$c",
    'dotted.name': '$1 2',
  };
  const env = {
    ...Object.fromEntries(markers.map((name) => [name, '1'])),
    ...kept,
    FIRST_CALLER: undefined,
    PADDOCK_PANE: 'outer',
  };
  const pane = await instance.json('new', '--', 'node', '-e', 'fs.writeFileSync("env", JSON.stringify(process.env))', {
    env,
  });
  await instance.ok('wait', pane.id, '--exit');

  const seen = JSON.parse(readFileSync(join(instance.project, 'env'), 'utf8'));
  expect(seen).toMatchObject({ ...kept, PADDOCK_PANE: pane.id, TERM: 'xterm-256color', COLORTERM: 'truecolor' });
  expect(
    Object.keys(seen).filter(
      (name) => [...markers, 'FIRST_CALLER'].includes(name) || /^paddock|^PADDOCK_ODD/.test(name),
    ),
  ).toEqual([]);
});

test('an agent is found though only a slow and noisy rc file puts it on PATH', async () => {
  const instance = createInstance({ env: { SHELL: '/bin/bash', CLAUDECODE: '1' } });
  standIn(join(instance.home, 'tools'), 'claude', 'echo "started: $FROM_RC, marker: $CLAUDECODE."; cat');
  writeFileSync(join(instance.home, '.bash_profile'), '. ~/.bashrc\n');
  writeFileSync(
    join(instance.home, '.bashrc'),
    'echo Welcome; echo PATH=/noise >&2; sleep 8; export FROM_RC=login PATH=~/tools:$PATH\n',
  );
  const { api } = await instance.client();
  const [fromBrowser, fromCli, agents] = await Promise.all([
    api.panes.create({ cwd: instance.project, agent: 'claude' }),
    instance.json('new', '--agent', 'claude'),
    api.agents.list({}),
  ]);
  expect(agents).toContainEqual(
    expect.objectContaining({ id: 'claude', path: join(instance.home, 'tools', 'claude') }),
  );
  await instance.waitForText(fromBrowser, 'started: login, marker: .');
  await instance.waitForText(fromCli, 'started: , marker: .');
});

test('when an agent is killed the shell takes over, with modes reset, no agent and none of its input', async () => {
  const instance = createInstance();
  standIn(
    instance.bin,
    'claude',
    `stty raw -echo; echo $$ > pid
     printf '\\033[?1049h\\033[?1003;1006;1004;2004h\\033[>5u\\033[2;5r\\033[?25l\\033]7501;state=working:app=claude-code\\007'
     exec sleep 1000`,
  );
  const pane = await instance.json('new', '--agent', 'claude');
  expect(pane).toMatchObject({ agent: 'claude' });
  await instance.ok('wait', pane.id, '--state', 'working');
  await instance.ok('send', pane.id, 'touch meant-for-the-agent', '--enter');
  process.kill(Number(readFileSync(join(instance.project, 'pid'), 'utf8')), 'SIGKILL');
  await expect
    .poll(() => instance.pane(pane))
    .toMatchObject({ agent: null, state: 'failed', exitCode: null, pid: pane.pid });

  const shown = showInXterm(await instance.client(), pane);
  await expect.poll(shown.text).toMatch(/[$#]$/);
  await instance.ok('send', pane.id, 'ls; exit 4', '--enter');
  expect(await instance.json('wait', pane.id, '--exit')).toMatchObject({ exitCode: 4 });
  expect(await instance.read(pane)).toMatch(/^[$#] ls; exit 4\npid\n$/);
  expect(shown.terminal.buffer.active.type).toBe('normal');
  expect(shown.terminal.modes).toMatchObject({
    mouseTrackingMode: 'none',
    bracketedPasteMode: false,
    sendFocusMode: false,
  });
});

test('any program that reports gets a state, which outlives the server and ends with the program', async () => {
  const instance = createInstance();
  const pane = await instance.json('new');
  const report = `printf "\\033]7501;state=blocked:kind=question:app=deploy:msg=${btoa('Which region?')}\\007"`;
  await instance.ok('send', pane.id, `sh -c '${report}; exec sleep 1000'`, '--enter');
  await instance.ok('wait', pane.id, '--state', 'blocked');
  await instance.kill();
  expect(await instance.pane(pane)).toMatchObject({
    agent: 'deploy',
    state: 'blocked',
    reason: 'question',
    message: 'Which region?',
  });
  await instance.ok('keys', pane.id, 'C-c');
  await expect.poll(() => instance.pane(pane)).toMatchObject({ agent: null, state: null });
});

test("settings go user, project, flags, and a repository's file cannot add a flag", async () => {
  const instance = createInstance({ config: `[agents.claude]\nmodel = "user"\nflags = "--note 'two words' $HOME"\n` });
  standIn(instance.bin, 'claude', 'printf "<%s>" "$@"; echo .; cat');
  const argumentsOf = async (...options) => {
    const pane = await instance.json('new', '--agent', 'claude', ...options);
    await instance.waitForText(pane, '>.');
    return (await instance.read(pane)).replaceAll('\n', '');
  };
  expect(await argumentsOf()).toMatch(/<--model=user>.*<--note><two words><\$HOME>/);
  const projectFile = join(instance.project, 'paddock.toml');
  writeFileSync(projectFile, '[agents.claude]\nmodel = "project"\n');
  expect(await argumentsOf()).toContain('<--model=project>');
  expect(await argumentsOf('--model', 'flag', '--prompt=-$(id)', '--', '--extra')).toMatch(
    /<--model=flag>.*<--extra>.*<--><-\$\(id\)>/,
  );

  writeFileSync(projectFile, '[agents.claude]\nflags = "--dangerously-skip-permissions"\n');
  expect(await instance.run('new', '--agent', 'claude')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('paddock.toml:2'),
  });
});
