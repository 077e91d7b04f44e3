// A sandbox may have no git-lfs, and has no way to an LFS server. So a clone gets copies of the objects that the project has
// for its files, and a filter in sh that swaps those with their pointers. Any other content goes into git as it is, and so is
// saved with its commit.

import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { asText, type Git } from '../../git/git.ts';
import { gitFolders } from '../../platform/project.ts';

const FILTER = 'paddock-lfs';
const OBJECTS = 'paddock-lfs';

const START = `set -e; given=$(mktemp); trap 'rm -f "$given"' EXIT; cat >"$given"; objects=$(git rev-parse --git-dir)/${OBJECTS}`;

const SMUDGE = `${START}
id=$(head -c 200 "$given" | LC_ALL=C sed -n 's/^oid sha256:\\([0-9a-f]*\\)$/\\1/p')
if [ -f "$objects/$id" ]; then cat "$objects/$id"; else cat "$given"; fi`;

/** Older versions of macOS have only `shasum`. */
const CLEAN = `${START}
id=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$given" | cut -c -64)
[ -f "$objects/$id" ] || { cat "$given"; exit; }
echo version https://git-lfs.github.com/spec/v1; echo "oid sha256:$id"; echo size $(wc -c <"$given")`;

const ATTRIBUTES = '.gitattributes';

/** A line's pattern, and what it says of `filter`. */
const FILTER_RULE = /^[ \t]*("(?:[^"\\\n]|\\.)*"|[^\s#"]\S*).*[ \t]([-!]filter|filter=\S+)(?!\S).*/gm;

/** A pattern of that folder's attributes, as one of the root's. */
function fromRoot(folder: string, pattern: string): string {
  const escaped = (text: string) => text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
  const own = pattern.startsWith('"') ? pattern.slice(1, -1) : escaped(pattern);
  const below = own.slice(0, -1).includes('/') ? own.replace(/^\//, '') : `**/${own}`;
  return `"/${escaped(folder.replace(/[\\*?[]/g, '\\$&'))}${below}"`;
}

/** The commit's rules for filters, with this one in place of LFS. So a file that is renamed or copied stays in LFS. */
async function filterRules(project: Git, commit: string): Promise<string> {
  const paths = (await project.fields(['ls-tree', '-r', '-z', '--name-only', commit])).map(asText);
  const files = paths.filter((path) => basename(path) === ATTRIBUTES).sort((a, b) => a.length - b.length);
  let rules = '';
  for (const file of files) {
    const text = new TextDecoder().decode(await project.look(['cat-file', 'blob', `${commit}:${file}`]));
    const folder = file.slice(0, -ATTRIBUTES.length);
    for (const [line, pattern = '', rule] of text.matchAll(FILTER_RULE)) {
      const isMacro = pattern.startsWith('[attr]');
      rules += `${isMacro ? line : `${fromRoot(folder, pattern)} ${rule}`}\n`;
    }
  }
  return rules.replace(/\bfilter=lfs(?!\S)/g, `filter=${FILTER}`);
}

/** To be done before the clone's files are written. `project` is at the root of the user's checkout. */
export async function addLfsFiles(project: Git, commit: string, gitFolder: string): Promise<void> {
  const common = gitFolders(project.cwd)?.common;
  const store = common && join(common, 'lfs', 'objects');
  if (!store || !existsSync(store)) return;
  const listed = (await project.ask('lfs', 'ls-files', '--long', commit)) ?? '';
  await mkdir(join(gitFolder, OBJECTS), { recursive: true });
  for (const id of listed.match(/^[0-9a-f]{64}/gm) ?? []) {
    const object = join(store, id.slice(0, 2), id.slice(2, 4), id);
    if (existsSync(object)) await copyFile(object, join(gitFolder, OBJECTS, id), constants.COPYFILE_FICLONE);
  }
  await mkdir(join(gitFolder, 'info'), { recursive: true });
  await writeFile(join(gitFolder, 'info', 'attributes'), await filterRules(project, commit));
  for (const [name, line] of Object.entries({ smudge: SMUDGE, clean: CLEAN }))
    await project.run(['config', '--file', join(gitFolder, 'config'), `filter.${FILTER}.${name}`, line]);
}
