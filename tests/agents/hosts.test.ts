import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { addHost, sshTest, startMachine } from '../hosts/rig.ts';
import { agentTest, startAgentWorld } from '../rig/agents/index.ts';
import { commit, git, initRepository, stateOf, write } from '../rig/git.ts';
import { SSH_NEEDS } from '../rig/sshd.ts';
import { createAgentInstance } from './scenarios.ts';

const testWithHost = (...ids) => (SSH_NEEDS.length > 0 ? sshTest : agentTest(...ids));

/** A laptop and a host, each with the real CLIs and a mock model of its own. The host trusts `~/project`. */
async function createPair() {
  const machine = await startMachine();
  machine.hurry();
  const { instance, model } = await createAgentInstance();
  const project = join(machine.home, 'project');
  mkdirSync(project);
  const there = await startAgentWorld({ home: machine.home, project });
  onTestFinished(there.close);
  writeFileSync(
    join(machine.home, '.profile'),
    Object.entries(there.env)
      .map(([name, value]) => `export ${name}='${value}'\n`)
      .join(''),
  );
  machine.own();
  return { machine, instance, model, project, farModel: there.model, far: await addHost(instance, machine) };
}

testWithHost('claude')(
  'a link is cut and restored during a turn, and a request is answered from the one inbox',
  async () => {
    const { machine, instance, far, farModel, model } = await createPair();
    const pane = await far.json('new', '--agent', 'claude', '--cwd', 'project');
    await far.ok('prompt', pane.id, 'Go @@hold');
    await expect.poll(() => farModel.held).toBe(1);
    const waiting = far.json('wait', pane.id, '--state', 'done');
    // Nothing shows that it has connected, so three later commands go the same way first.
    for (let round = 0; round < 3; round++) await far.ok('wait', pane.id, '--state', 'working');
    const seen = () => instance.json('ls', '--all-hosts');
    await expect.poll(seen).toMatchObject([{ state: 'working', stale: false }]);

    machine.wire.cut();
    await far.becomes('offline');
    farModel.release();
    await instance.kill();
    expect(await seen()).toMatchObject([{ state: 'working', stale: true }]);
    expect(await far.run('send', pane.id, 'lost')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('far is offline'),
    });
    machine.wire.restore();
    expect(await waiting).toMatchObject({ pid: pane.pid, message: expect.stringContaining('released') });
    expect(await far.ok('read', pane.id)).not.toContain('lost');

    await far.ok('prompt', pane.id, 'Go @@run touch made', '--wait');
    await expect
      .poll(() => instance.json('inbox'))
      .toMatchObject([{ host: 'far', answers: expect.arrayContaining(['allow']) }]);
    await instance.ok('answer', (await instance.json('inbox'))[0].id, 'allow');
    await far.ok('wait', pane.id, '--state', 'done');
    expect(machine.run('ls project')).toBe('made\n');
    expect([
      (await far.json('history', '--all')).length,
      await instance.json('history', '--all'),
      model.prompts,
    ]).toEqual([1, [], []]);
  },
);

const PORTABLE = ['claude', 'codex', 'pi', 'omp', 'gemini', 'grok'];

testWithHost(...PORTABLE)(
  'each agent whose conversation is a file moves, with its branch and its uncommitted work',
  async () => {
    const { machine, instance, far, farModel, project } = await createPair();
    initRepository(instance.project, { 'a.txt': 'a\n', 'gone.txt': '', '.gitignore': '.env\n' });
    git(instance.project, 'switch', '-qc', 'topic');
    commit(instance.project, { 'b.txt': 'b\n' });
    write(instance.project, { 'a.txt': 'staged\n', 'run é.sh': 'new\n', '.env': 'secret' });
    git(instance.project, 'add', 'a.txt');
    git(instance.project, 'rm', '-q', 'gone.txt');
    write(instance.project, { 'a.txt': 'and more\n' });
    chmodSync(join(instance.project, 'run é.sh'), 0o755);
    const before = stateOf(instance.project);

    for (const id of PORTABLE) {
      await instance.ok('new', '--agent', id, '--name', id);
      await instance.ok('prompt', id, `remember the ${id} wombat`, '--wait');
      await expect.poll(() => instance.json('history', '--search', `${id} wombat`)).toHaveLength(1);
      const { code, stderr } = await instance.run('move', id, 'far:project');
      expect([code, stderr]).toEqual([0, expect.stringContaining('Ignored files were not copied: .env')]);
      expect(stateOf(project)).toBe(before.replace('! .env\n', ''));
      await far.ok('prompt', id, 'go on', '--wait').catch(async (error) => {
        throw new Error(`${error.message}\n${await far.ok('read', id)}`);
      });
      const asked = farModel.requests.findLast(({ agent, kind }) => agent === id && kind === 'prompt');
      expect(JSON.stringify(asked.body), id).toContain(`remember the ${id} wombat`);
      if (id === 'claude') {
        expect((await far.run('move', id, `local:${instance.project}`)).stderr).toContain(
          'That conversation is open in claude',
        );
        await instance.ok('stop', id, '--yes');
        const back = await far.json('move', id, `local:${instance.project}`);
        expect([git(back.cwd, 'branch', '--show-current'), readFileSync(join(back.cwd, 'a.txt'), 'utf8')]).toEqual([
          'topic-2\n',
          'and more\n',
        ]);
        expect(await instance.ok('transcript', back.conversation)).toContain('go on');
      }
      await Promise.all([instance.ok('stop', id, '--yes'), far.ok('stop', id, '--yes')]);
      machine.run('rm -rf project');
    }
    expect(stateOf(instance.project)).toBe(before);
  },
  240_000,
);
