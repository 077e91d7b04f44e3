// A sandbox may have no git-lfs, and has no way to an LFS server. So a clone gets copies of the objects that the project has
// for its files, and a filter in sh that swaps those with their pointers. Any other content goes into git as it is, and so is
// saved with its commit.

import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../../git/git.ts';
import { gitFolders } from '../../platform/project.ts';

const FILTER = 'paddock-lfs';
const OBJECTS = 'paddock-lfs';

const START = `set -e; given=$(mktemp); trap 'rm -f "$given"' EXIT; cat >"$given"; objects=$(git rev-parse --git-dir)/${OBJECTS}`;

const SMUDGE = `${START}
id=$(head -c 200 "$given" | LC_ALL=C sed -n 's/^oid sha256:\\([0-9a-f]*\\)$/\\1/p')
if [ -f "$objects/$id" ]; then cat "$objects/$id"; else cat "$given"; fi`;

const CLEAN = `${START}
id=$(sha256sum <"$given" | cut -c -64)
[ -f "$objects/$id" ] || { cat "$given"; exit; }
echo version https://git-lfs.github.com/spec/v1; echo "oid sha256:$id"; echo size $(wc -c <"$given")`;

/** A pattern of gitattributes for that path alone. */
const patternFor = (path: string) => JSON.stringify(`/${path.replace(/[\\*?[]/g, '\\$&')}`);

/** To be done before the clone's files are written. `project` is at the root of the user's checkout. */
export async function addLfsFiles(project: Git, commit: string, gitFolder: string): Promise<void> {
  const common = gitFolders(project.cwd)?.common;
  const store = common && join(common, 'lfs', 'objects');
  if (!store || !existsSync(store)) return;
  const listed = (await project.ask('lfs', 'ls-files', '--long', commit)) ?? '';
  const attributes: string[] = [];
  await mkdir(join(gitFolder, OBJECTS), { recursive: true });
  for (const [, id = '', path = ''] of listed.matchAll(/^([0-9a-f]{64}) [*-] ([^\0-\x1f]+)$/gm)) {
    const object = join(store, id.slice(0, 2), id.slice(2, 4), id);
    if (!existsSync(object)) continue;
    await copyFile(object, join(gitFolder, OBJECTS, id), constants.COPYFILE_FICLONE);
    attributes.push(`${patternFor(path)} filter=${FILTER}\n`);
  }
  await mkdir(join(gitFolder, 'info'), { recursive: true });
  await writeFile(join(gitFolder, 'info', 'attributes'), attributes.join(''));
  for (const [name, line] of Object.entries({ smudge: SMUDGE, clean: CLEAN }))
    await project.run(['config', '--file', join(gitFolder, 'config'), `filter.${FILTER}.${name}`, line]);
}
