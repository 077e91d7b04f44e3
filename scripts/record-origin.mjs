// Writes down where this package comes from, for `paddock upgrade`. npm keeps no record of that for a global install.

import { writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

const root = resolve(import.meta.dirname, '..');
const record = (origin) => writeFileSync(join(root, 'origin.json'), `${JSON.stringify(origin)}\n`);

// npm prepares its clone of a git URL twice, and names the URL only the first time.
const url = process.env._PACOTE_NO_PREPARE_?.split('\n').at(-1);
if (url) record({ spec: url.replace(/#.*/, '') });
else if (!basename(root).startsWith('git-clone')) record({ clone: root });
