// `npm start`: opens the web workspace from this checkout, on the directory that npm was run in.

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

const cli = join(import.meta.dirname, '..', 'dist', 'paddock.js');
const paddock = (args: string[], stdio: 'inherit' | 'ignore') =>
  spawnSync(process.execPath, [cli, ...args], { cwd: process.env.INIT_CWD, stdio }).status ?? 1;

// A server from an earlier build moves to this one, with its panes.
if (paddock(['server', 'status'], 'ignore') === 0) paddock(['server', 'restart'], 'inherit');
process.exitCode = paddock(['web', ...process.argv.slice(2)], 'inherit');
