// What every isolated kind of sandbox must do.

import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { descendants, signal } from '../../src/platform/processes.ts';
import { contentOf, git, write } from '../rig/git.ts';
import { isAlive } from '../rig/instance.ts';
import { createTaskInstance, startSite } from '../rig/tasks.ts';

const WAIT = 'echo waiting; sleep 1000';

const ENFORCED = { memory: true, pids: true };

/**
 * `options()` gives more for each instance. `limited` says which limits can be enforced, or is null if that depends on
 * the machine. `cannot` has the reason for each claim that does not hold on this kind, which is then skipped by name.
 */
export function sandboxSuite(
  test,
  kind,
  { options = () => ({}), limited = ENFORCED, leftovers = () => [], cannot = {} } = {},
) {
  const start = (more = {}) => createTaskInstance(kind, { ...options(), ...more });
  const boxes = async (instance) => [...readdirSync(join(instance.state, 'boxes')), ...(await leftovers())];
  const holds = (claim) => !(claim in cannot);
  for (const [claim, reason] of Object.entries(cannot)) test(claim, ({ skip }) => skip(reason));

  test('a task has no capabilities, a read-only root, and nothing of the user, of Paddock or of another task', async () => {
    const instance = start();
    const { home, project, state, root } = instance;
    write(home, { secret: 'secret', 'bin/tool': '' });
    write(root, { 'elsewhere/secret': 'secret' });
    const other = await instance.reaches(await instance.task('git commit --allow-empty -m Other'), 'review');
    const hidden = [
      `${home}/secret`,
      `${root}/elsewhere`,
      project,
      `${state}/server.sock`,
      `${state}/paddock.db`,
      other.files,
    ];
    const script = `grep -E 'CapEff|CapBnd|NoNewPrivs' /proc/self/status | tr -d '\\t'
      for path in ${hidden.join(' ')}; do [ -e $path ] && echo "sees $path"; done
      for path in / /bin /etc /proc/sys/kernel/hostname /.paddock; do { [ -d $path ] && touch $path/x || echo x > $path; } 2>/dev/null && echo "writes $path"; done
      git cat-file -e ${git(project, 'rev-parse', other.branch).trim()} 2>/dev/null && echo 'has its commit'
      unshare -U true 2>/dev/null && echo nests
      GIT_TEST_ASSUME_DIFFERENT_OWNER=1 git status -s
      touch /tmp/x ~/x x && echo "works in $(stty size) as $(git config user.email)\${SECRET_TOKEN}"`;
    const env = { SECRET_TOKEN: 'leaked', PATH: `${home}:${home}/bin:${instance.env.PATH}` };
    const task = await instance.reaches(
      await instance.json('task', 'new', 'Look around', '--', 'sh', '-c', script, { env }),
      'review',
    );
    expect(task.message.split('\n')).toEqual([
      `CapEff:${'0'.repeat(16)}`,
      `CapBnd:${'0'.repeat(16)}`,
      'NoNewPrivs:1',
      'works in 40 120 as test@example.com',
    ]);
    await expect.poll(() => boxes(instance)).toEqual([]);
  });

  test('limits on memory and processes bite, or are reported as not enforced', async () => {
    const instance = start({ settings: 'memory_mb = 64\npids = 40\nnetwork = "none"' });
    const eat = (megabytes) => instance.task(`dd if=/dev/zero of=/dev/null bs=${megabytes}M count=1`);
    const [modest, greedy] = [await eat(16), await eat(200)];
    const { enforced } = await instance.reaches(modest, 'review');
    if (limited !== null) expect(enforced).toMatchObject(limited);
    if (!enforced.memory)
      return expect(await instance.ok('task', 'show', modest.id)).toMatch(/Not enforced +the limit on memory and pids/);
    expect((await instance.reaches(greedy, 'failed')).error).toContain('its limit of 64 MB of memory');
    if (!enforced.pids)
      return expect(await instance.ok('task', 'show', modest.id)).toMatch(/Not enforced +the limit on pids/);
    const forks = await instance.task('i=0; while [ $i -lt 60 ]; do sleep 50 & i=$((i + 1)); done; echo all started');
    expect((await instance.reaches(forks, 'failed')).error).toMatch(/fork/i);
  });

  test('the network is an allow-list, that shows what it refuses, and that outlives the server', async () => {
    const [listed, unlisted] = [await startSite('listed'), await startSite('unlisted')];
    const instance = start({ settings: `allow = ["localhost:${listed.port}"]` });
    const web = new URL((await instance.json('web', '--no-open')).url).port;
    const task = await instance.task(WAIT);
    const shell = await instance.json('task', 'open', task.id, '--take-over');
    const get = (port, ...flags) =>
      instance.ask(shell, `curl -sm 10 ${flags.join(' ')} http://localhost:${port}/ || echo failed`);
    const proxied = "--noproxy ''";
    expect([await get(listed.port), await get(listed.port, proxied), await get(listed.port, proxied, '-p')]).toEqual([
      'listed 1',
      'listed 2',
      'listed 3',
    ]);
    expect([await get(unlisted.port), await get(web), await get(unlisted.port, proxied, '-p')]).toEqual([
      'failed',
      'failed',
      'failed',
    ]);
    expect(await get(web, proxied)).toContain('does not allow');
    await expect
      .poll(() => instance.now(task))
      .toMatchObject({ refused: [`localhost:${unlisted.port}`, `localhost:${web}`] });

    await instance.kill();
    expect((await instance.run('task', 'allow', task.id, `localhost:${web}`)).stderr).toContain("Paddock's own");
    await instance.ok('task', 'allow', task.id, `localhost:${unlisted.port}`);
    expect([await get(listed.port), await get(unlisted.port, proxied)]).toEqual(['listed 4', 'unlisted 1']);
    writeFileSync(join(instance.data, 'config.toml'), '[tasks]\nnetwork = "open"\n');
    await expect.poll(() => get(listed.port, proxied)).toContain('does not allow');
  });

  test('inspecting shows the files as they change, cannot write or connect, and leaves the task alone', async () => {
    const site = await startSite('site');
    const instance = start({ settings: `allow = ["localhost:${site.port}"]` });
    const task = await instance.prints(
      await instance.task('echo early > note; echo waiting; read line; echo $line > note; sleep 1000'),
      'waiting',
    );
    const shell = await instance.json('task', 'open', task.id, '--inspect');
    expect(await instance.ask(shell, 'cat note')).toBe('early');
    await instance.ok('send', task.pane, 'later', '--enter');
    if (holds('inspecting shows the files as they change'))
      await expect.poll(() => instance.ask(shell, 'cat note')).toBe('later');
    if (holds('inspecting cannot write'))
      expect(await instance.ask(shell, 'touch note new .git/x 2>&1 | grep -c Read-only')).toBe('3');
    expect(await instance.ask(shell, `curl -s http://localhost:${site.port} || echo "no proxy$HTTP_PROXY"`)).toBe(
      'no proxy',
    );
    if (holds('a sandbox has no interface but loopback'))
      expect(await instance.ask(shell, 'cd /.paddock; find . ! -type d | sort; grep -c : /proc/net/dev')).toBe(
        './enter.sh\n./home/.gitconfig\n1',
      );
    await instance.ok('keys', shell.id, 'C-c');
    expect(await instance.ask(shell, 'stty size')).toBe('40 120');
    await instance.ok('stop', shell.id, '--yes');
    expect([await instance.now(task), site.visits]).toEqual([task, 0]);
    expect(readdirSync(join(instance.state, 'boxes'))).toEqual([task.pane]);
  });

  test('a take-over stops the task, holds it until it is closed, and saves only commits to its branch', async () => {
    const instance = start();
    const { project } = instance;
    const task = await instance.prints(await instance.task(`git commit -q --allow-empty -m Own; ${WAIT}`), 'waiting');
    const { pid } = await instance.pane({ id: task.pane });
    const shell = await instance.json('task', 'open', task.id, '--take-over');
    expect([isAlive(pid), await instance.now(task)]).toMatchObject([false, { status: 'held', pane: null, commits: 1 }]);
    expect((await instance.run('task', 'open', task.id, '--take-over')).stderr).toContain(
      `already been taken over, in ${shell.name}`,
    );
    await instance.ask(shell, 'echo mine > mine; git add mine; git commit -qm Mine; echo draft > draft');
    await instance.kill();
    await instance.ok('send', shell.id, 'exit', '--enter');
    await instance.ok('wait', shell.id, '--exit');
    await instance.ok('server', 'restart');
    expect(await instance.now(task)).toMatchObject({ status: 'held', takenOverIn: shell.id });

    const { stderr } = await instance.run('stop', shell.id, '--yes');
    expect(stderr).toMatch(/Saved 1 commit .* did not go to the branch: draft\./);
    expect(git(project, 'log', '--format=%s %ae', task.branch)).toMatch(/^Mine test@example.com\nOwn /);
    expect([
      git(project, 'ls-tree', '--name-only', task.branch),
      git(project, 'show', `${/(refs\S+) has a copy/.exec(stderr)[1]}:draft`),
    ]).toEqual(['a.txt\nmine\n', 'draft\n']);
    expect((await instance.prints(task, 'waiting')).pane).not.toBe(task.pane);
  });

  test("hooks and settings that are planted in a task's files never run on the host", async () => {
    const instance = start({ files: { 'a.txt': 'a\n', '.hooks/README': '' } });
    const { project, root } = instance;
    git(project, 'config', 'core.hooksPath', '.hooks');
    const trap = `touch ${root}/sprung`;
    const hooks = [
      'post-merge',
      'post-checkout',
      'reference-transaction',
      'post-index-change',
      'pre-receive',
      'pre-push',
    ];
    const plant = `for hook in ${hooks.join(' ')}; do printf '#!/bin/sh\\n${trap} 2>/dev/null; true' > .hooks/$hook; chmod +x .hooks/$hook; done
      echo '* filter=x diff=x' > .gitattributes; git add .; git commit -qm Planted; echo more >> a.txt; cp -r .hooks .git/hooks
      for key in core.fsmonitor core.pager filter.x.clean diff.x.textconv uploadpack.packObjectsHook core.sshCommand; do git config $key '${trap} 2>/dev/null; cat'; done
      for link in "$PADDOCK_REPORTS/claude.Stop.1.reply" ~/.gitconfig; do ln -sf ${root}/sprung "$link"; done; echo '{}' > "$PADDOCK_REPORTS/claude.Stop.1"`;
    const task = await instance.reaches(await instance.task(`[ -n "$PADDOCK_REPLY" ] || { ${plant}; }`), 'review');
    expect(task).toMatchObject({ commits: 1, uncommitted: { files: ['a.txt'] } });
    for (const command of [['review', 'changes'], ['worktree', 'ls'], ['new'], ['task', 'new', 'x', '--', 'true']])
      expect((await instance.run(...command, { cwd: task.files })).stderr).toContain("among a task's files");
    await instance.ok('history', { cwd: task.files });
    expect(await instance.ok('review', 'diff', '--task', task.id, '--scope', 'uncommitted')).toContain('+more');
    await instance.ok('task', 'reply', task.id, 'Again');
    await instance.reaches(task, 'review');
    await instance.ok('task', 'merge', task.id, '--check', `${trap}; echo "gitdir: nowhere" > .git`);
    expect([existsSync(join(root, 'sprung')), contentOf(project, '.gitattributes')]).toEqual([
      false,
      '* filter=x diff=x\n',
    ]);
    if (!holds("a task's files are on this machine")) return;
    // The trap does work.
    git(task.files, 'status');
    expect(existsSync(join(root, 'sprung'))).toBe(true);
  });

  test("a server removes its own leftovers at its start, and neither a live sandbox nor another instance's", async () => {
    const [instance, neighbour] = [start(), start()];
    const [live, doomed, theirs] = await Promise.all(
      [instance, instance, neighbour].map(async (owner) => owner.prints(await owner.task(WAIT), 'waiting')),
    );
    const [{ pid: server }, { pid: group }] = [await instance.status(), await instance.pane({ id: doomed.pane })];
    process.kill(server, 'SIGSTOP');
    for (const { pid } of [...descendants(group), { pid: group }]) signal(pid, 'SIGKILL');
    process.kill(server, 'SIGKILL');
    await instance.reaches(doomed, 'failed');
    await expect.poll(() => readdirSync(join(instance.state, 'boxes'))).toEqual([live.pane]);
    expect((await leftovers()).filter((name) => name.includes(doomed.pane))).toEqual([]);
    for (const [owner, task] of [
      [instance, live],
      [neighbour, theirs],
    ])
      expect(await owner.pane({ id: task.pane })).toMatchObject({ exitCode: null });
  });
}
