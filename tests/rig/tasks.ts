import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, onTestFinished } from 'vitest';
import { createRepository } from './git.ts';

/** An instance with a repository, whose tasks go to that kind of sandbox. `settings` is more for `[tasks]`. */
export function createTaskInstance(sandbox, { settings = '', files = { 'a.txt': 'a\n' }, ...options } = {}) {
  const instance = createRepository(files, {
    ...options,
    config: `[tasks]\nsandbox = "${sandbox}"\n${settings}\n${options.config ?? ''}`,
  });
  let marks = 0;
  const extra = {
    /** Queues a line of shell, which is sent nothing unasked. */
    task: (line, ...flags) =>
      instance.json('task', 'new', 'A task', '--attempts', '0', ...flags, '--', 'sh', '-c', line),
    now: ({ id }) =>
      instance.query(
        (api) => api.tasks.get({ task: id }),
        () => instance.json('task', 'show', id),
      ),

    /** Gives the task once it has that status. */
    async reaches({ id }, status) {
      const task = await instance.json('task', 'wait', id, '--status', `${status},failed`, '--timeout', '60');
      expect(task.status, task.error).toBe(status);
      return task;
    },

    /** Gives the task once its pane shows that text. */
    async prints(task, text) {
      const { pane } = await extra.reaches(task, 'running');
      // The pane of a task that has failed may be gone.
      const screen = () => instance.read({ id: pane }).catch(() => '');
      await expect
        .poll(async () => (await screen()) + (await extra.now(task)).error, { timeout: 40_000 })
        .toContain(text);
      return extra.now(task);
    },

    /** Runs a line in a shell's pane, and gives what it printed. */
    async ask(pane, line) {
      const mark = ++marks;
      await instance.ok('send', pane.id, `echo; echo "<$((${mark}))"; ${line}; echo "$((${mark}))>"`, '--enter');
      await instance.waitForText(pane, `\n${mark}>`);
      return new RegExp(`<${mark}\\n([\\s\\S]*?)\\n?${mark}>`).exec(await instance.read(pane, '--history'))[1];
    },
  };
  return Object.assign(instance, extra);
}

/** A server on loopback that answers with its name, and counts its visitors. */
export async function startSite(name) {
  const site = { visits: 0, port: 0 };
  const server = createServer((_, response) => response.end(`${name} ${++site.visits}\n`));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return Object.assign(site, { port: server.address().port });
}

/** A proxy such as a company has, on loopback. Whatever it is asked for, it leads to `target.port`. */
export async function startUpstreamProxy(target) {
  const asked = [];
  const server = createServer().on('connect', ({ url, headers }, client) => {
    asked.push({ url, authorization: headers['proxy-authorization'] });
    client.write('HTTP/1.1 200 Connected\r\n\r\n');
    pipeline(client, connect(target.port, '127.0.0.1'), client, () => {});
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return { asked, address: `127.0.0.1:${server.address().port}` };
}
