import { oc, type Schema, type } from '@orpc/contract';
import * as z from 'zod';
import { LIMITS, PASTE_TOO_LARGE } from '../limits.ts';
import type { Access } from './access.ts';

/** A procedure whose input is validated, and whose output is only typed. */
export const procedure =
  <Output = void>(access: Access) =>
  <Shape extends z.ZodRawShape>(shape: Shape) =>
    oc
      .$meta(access)
      .input(z.object(shape))
      .output(type<unknown>() as Schema<Output, Output>);

const cells = (what: string, max: number) =>
  z
    .int()
    .min(2, `A pane needs at least 2 ${what}.`)
    .max(max, `A pane has at most ${max} ${what}: the limit is ${LIMITS.cols} × ${LIMITS.rows} cells.`);

export const size = z.object({ cols: cells('columns', LIMITS.cols), rows: cells('rows', LIMITS.rows) });
export const colorScheme = z.enum(['dark', 'light']);

/** For an input's `bytes`, which travel beside its JSON. */
export const attachment = z.custom<Uint8Array>().refine((bytes) => bytes.length <= LIMITS.pasteBytes, PASTE_TOO_LARGE);

/** A pane's id or its name, or any name of the task that it leads, in any letter case. */
export const pane = z.string().min(1);

/** Text that becomes an argument, a path or a variable of a process. */
export const word = z.string().refine((text) => !text.includes('\0'), 'Text for a command cannot hold a NUL byte.');
/** Only a server checks input, so this is the form that its own system has. */
const ABSOLUTE = globalThis.process?.platform === 'win32' ? /^([a-z]:[\\/]|\\\\)/i : /^\//;

export const absolutePath = word.regex(ABSOLUTE, 'The path must be absolute.');

/** The caller's environment. By default, the host's login environment. */
export const callerEnv = z.record(word, word).optional();

/** Any text that no other call has. A call that is sent again with it, as after a lost connection, is carried out once. */
export const requestKey = z.string().min(8).max(100).optional();
