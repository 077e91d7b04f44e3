// An edit is `{ marker, path, line? }`. It writes a line that no other edit writes, so that line can be followed.

import { dirname } from 'node:path';
import { numbered } from '../rig/git.ts';

export const MARKER = /mark-[0-9]+/g;
export const TRACKED = ['a.txt', 'b.txt'];

/** Far enough apart to be hunks of their own, and to merge cleanly. */
export const LINES = [3, 15, 27];

export const FIRST_FILES = {
  ...Object.fromEntries(TRACKED.map((path) => [path, numbered(30)])),
  'untouched.txt': numbered(3),
  '.gitignore': '*.log\n/node_modules\n',
};

export const markersIn = (text) => new Set(text.match(MARKER));
export const isIgnored = (path) => path.endsWith('.log');
export const isNested = (path) => path.startsWith('nested-');
export const onSameLine = (one, other) => one.path === other.path && one.line === other.line;

function shellForEdit({ marker, path, line }) {
  // A line keeps its ending, as it would in an editor.
  if (line) return `sed -i '${line}s/^[a-z0-9-]*/${marker}/' ${path}`;
  const folder = dirname(path);
  const write = `mkdir -p ${folder} && echo ${marker} > ${path}`;
  if (!isNested(path)) return write;
  const init = `${write} && git init -q ${folder}`;
  if (folder.startsWith('nested-empty')) return init;
  return `${init} && git -C ${folder} add . && git -C ${folder} commit -q --allow-empty -m Nested`;
}

/** Git refuses to add a repository that has no commit. */
const COMMIT = `git add -A -- . ':!nested-empty*' && { git diff --cached --quiet || git commit -qm Work; }`;

/** The same line of shell serves in a checkout, as a task's reply and in a take-over. */
export const shellFor = ({ edits, commit }) => [...edits.map(shellForEdit), ...(commit ? [COMMIT] : [])].join(' && ');
