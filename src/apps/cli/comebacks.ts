import { join } from 'shlex';
import type { Comeback } from '../../protocol/contract/restore.ts';
import { excerpt, fromHome, table } from './output.ts';

export const comebackTable = (comebacks: Comeback[]): string =>
  table([
    ['NAME', 'STARTS', 'CONVERSATION', 'DIRECTORY'],
    ...comebacks.map(({ name, agent, flags, title, cwd }) => [
      name,
      agent ? join([agent, ...flags]) : 'a shell',
      excerpt(title ?? (agent ? '(a new one)' : ''), 40),
      fromHome(cwd),
    ]),
  ]);
