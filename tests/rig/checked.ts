import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { contentOf, git, write } from './git.ts';
import { createTaskInstance } from './tasks.ts';

export const COMMIT = (name, content = name) => `echo ${content} > ${name}; git add .; git commit -qm ${name}`;

/** A project whose `[worktrees]` settings are trusted. `ROOT` in them is a folder outside it, which the host's checks can write. */
export async function createCheckedProject(worktrees, { sandbox = 'host', settings = '', ...options } = {}) {
  const files = { 'a.txt': 'a\n', '.gitignore': '.env\nbuilt\n*.say\n*.heard\n' };
  const instance = createTaskInstance(sandbox, { settings: `limit = 10\n${settings}`, files, ...options });
  const { project, root } = instance;
  write(project, { 'paddock.toml': `[worktrees]\n${worktrees.replaceAll('ROOT', root)}\n` });
  git(project, 'add', '.');
  git(project, 'commit', '-q', '--amend', '--no-edit');
  await instance.ok('trust', '--yes');
  const client = await instance.client();
  const state = () => client.getSnapshot().state;
  return Object.assign(instance, {
    api: client.api,
    queue: (title, line, more) =>
      client.api.tasks.create({ path: project, title, args: ['sh', '-c', line], env: instance.env, ...more }),
    async becomes({ id }, fields) {
      await expect.poll(() => state().tasks[id]).toMatchObject(fields);
      return state().tasks[id];
    },
    /** Each item's task and topic. */
    news: () =>
      Object.values(state().inbox).map(({ task, kind, seen }) =>
        [task?.title, task?.topic ?? kind, seen && 'seen'].filter(Boolean).join(' '),
      ),
    merging: () => Object.values(state().landings),
    linesOf: (file) => (existsSync(join(root, file)) ? contentOf(root, file).split('\n').slice(0, -1) : []),
    filesOnMain: () =>
      git(project, 'ls-tree', '--name-only', 'main')
        .split('\n')
        .filter((name) => name && !/\./.test(name)),
  });
}
