import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openWeb } from '../../rig/browser.ts';
import { createInstance } from '../../rig/instance.ts';

export async function openProject(files = {}, { config = '', ...options } = {}) {
  const paddock = createInstance({ config });
  const at = (path) => join(paddock.project, path);
  const write = (path, content) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  return { paddock, page: await openWeb(paddock, options), at, write, read: (path) => readFileSync(at(path), 'utf8') };
}
