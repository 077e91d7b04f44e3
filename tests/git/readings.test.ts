import { mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, createRepository, git, initRepository, write } from '../rig/git.ts';

async function createTask(instance) {
  const { id } = await instance.json('task', 'new', 'work', '--sandbox', 'host', '--', 'true');
  const { files } = await instance.json('task', 'wait', id);
  return { files, diff: async () => (await instance.json('task', 'show', id)).diff };
}

test('a task is measured again after any change to its files, whatever their names and dates', async () => {
  const { files, diff } = await createTask(createRepository({ a: '' }));
  for (const [name, text] of Object.entries({ note: 'a b\n', '../other': 'a\nb\n' })) {
    write(files, { [name]: text });
    utimesSync(join(files, name), 1000, 1000);
  }
  expect(await diff()).toEqual({ files: 1, added: 1, removed: 0 });
  renameSync(join(files, '../other'), join(files, 'note'));
  expect(await diff()).toEqual({ files: 1, added: 2, removed: 0 });

  if (process.platform !== 'linux') return;
  const latin1 = Buffer.concat([Buffer.from(join(files, 'caf')), Buffer.from([0xe9])]);
  writeFileSync(latin1, '1\n');
  expect(await diff()).toEqual({ files: 2, added: 3, removed: 0 });
  writeFileSync(latin1, '1\n2\n3\n');
  expect(await diff()).toEqual({ files: 2, added: 5, removed: 0 });
});

test("a commit inside a task's submodule is a change to the task", async () => {
  const instance = createRepository({ a: '' });
  const library = join(instance.home, 'library');
  mkdirSync(library);
  initRepository(library, { code: '1' });
  git(instance.project, 'submodule', 'add', '-q', library, 'library');
  git(instance.project, 'commit', '-q', '-m', 'Add a library');
  const { files, diff } = await createTask(instance);
  write(files, { 'library/code': '2' });
  expect(await diff()).toEqual({ files: 0, added: 0, removed: 0 });
  commit(join(files, 'library'), { code: '2' });
  expect(await diff()).toEqual({ files: 1, added: 1, removed: 1 });
});

test('a measure that git could not finish is not kept', async () => {
  const instance = createRepository({ '.gitattributes': '*.big filter=store\n' });
  const down = join(instance.home, 'down');
  git(instance.project, 'config', 'filter.store.clean', `test ! -e ${down} && cat`);
  git(instance.project, 'config', 'filter.store.required', 'true');
  const { files, diff } = await createTask(instance);
  writeFileSync(down, '');
  write(files, { 'data.big': '1\n' });
  expect(await diff()).toEqual({ files: 0, added: 0, removed: 0 });
  rmSync(down);
  expect(await diff()).toEqual({ files: 1, added: 1, removed: 0 });
});
