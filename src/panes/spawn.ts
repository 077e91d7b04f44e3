// Starts a program in a pane's pty, with that pane's environment, credential and files.

import { join } from 'node:path';
import type { Environment } from '../platform/programs.ts';
import { hasCode, messageOf, PaddockError } from '../protocol/errors.ts';
import { CREDENTIAL_VARIABLE } from '../protocol/messages.ts';
import { issueCredential } from './credential.ts';
import { paneEnvironment } from './environment.ts';
import type { PaneFolders } from './folders.ts';
import type { Pane } from './pane.ts';
import type { Enriched, Program, Start, Wrapper } from './terminals.ts';

export interface PaneProgram extends Program {
  /** More for its environment, given the folder for its files. */
  variablesFor?: (folder: string) => Environment;
  /** Given a folder of its own, the same command with more added to it. */
  enrich?: (folder: string) => Enriched | null;
}

export function spawn(pane: Pane, spec: PaneProgram, start: (start: Start) => Wrapper, folders: PaneFolders): Wrapper {
  const { id, record, exchangeFolder: folder } = pane;
  const env = {
    ...paneEnvironment(spec.env, id),
    ...spec.variablesFor?.(folder),
    [CREDENTIAL_VARIABLE]: issueCredential(record),
  };
  pane.startedWith = env;
  const added = spec.enrich?.(join(folder, 'launch'));
  return start({
    program: { ...spec, env },
    enriched: added ? { ...added, file: join(folder, 'launch.sh') } : undefined,
    size: pane.screen.size,
    endingFile: folders.endingFile(record),
  });
}

export function notStarted(error: unknown): PaddockError {
  const cause =
    (hasCode(error, 'E2BIG') && 'its arguments are longer than the system allows') ||
    (hasCode(error, 'ENXIO') && 'the system has no more ptys (on macOS, `sysctl kern.tty.ptmx_max` is their number)') ||
    messageOf(error).replace(/\.$/, '');
  return new PaddockError('refused', `Could not start the pane: ${cause}.`);
}
