import { join } from 'shlex';
import type { Comeback } from '../../protocol/contract/restore.ts';
import { shortName } from './names.ts';
import { excerpt, fromHome, table } from './output.ts';

export const comebackTable = (comebacks: Comeback[]): string =>
  table([
    ['PANE', 'STARTS', 'CONVERSATION', 'DIRECTORY'],
    ...comebacks.map(({ label, agent, flags, title, cwd }) => [
      shortName(label),
      agent ? join([agent, ...flags]) : 'a shell',
      excerpt(title ?? (agent ? '(a new one)' : ''), 40),
      fromHome(cwd),
    ]),
  ]);

export const noticesOf = (comebacks: Comeback[]): string[] =>
  comebacks.flatMap(({ label, notice }) => (notice ? `${shortName(label)}: ${notice}` : []));
