// Hooks report by leaving a file in their pane's own folder, named ADAPTER.EVENT.NUMBER and holding their JSON.
// So a hook needs no server: it never waits for one, and what it says while there is none is not lost.

import { quote } from 'shlex';
import { LIMITS } from '../../protocol/limits.ts';

/** Names that folder in a pane's environment. Outside Paddock it is unset, and hooks do nothing. */
export const REPORTS_VARIABLE = 'PADDOCK_REPORTS';

/** Set where a named pipe does not reach the server, as in a virtual machine. Hooks there await no reply. */
export const NO_PIPES_VARIABLE = 'PADDOCK_NO_PIPES';

/** Beside a report whose hook awaits a reply. */
export const REPLY_SUFFIX = '.reply';

export interface HookOptions {
  /** Waits for a reply and prints it, unless the payload holds this text. Only for an agent whose own prompt stays usable. */
  awaitReplyUnless?: string;
  /** What the agent needs a hook to print. */
  print?: string;
}

/** Shell that reports stdin, whatever goes wrong. One byte past the limit is kept, so that the server can tell. */
export function reportScript(adapter: string, event: string, { awaitReplyUnless, print }: HookOptions = {}): string {
  const save = `umask 077; f="$${REPORTS_VARIABLE}/${adapter}.${event}.$$"; [ -d "$${REPORTS_VARIABLE}" ] && head -c ${LIMITS.messageBytes + 1} >"$f~"`;
  const pipe = `"$f${REPLY_SUFFIX}"`;
  const open = awaitReplyUnless
    ? ` && { [ -n "$${NO_PIPES_VARIABLE}" ] || grep -qF ${quote(awaitReplyUnless)} "$f~" || mkfifo ${pipe}; true; }`
    : '';
  const wait = awaitReplyUnless ? `[ -p ${pipe} ] && cat ${pipe} 2>/dev/null; ` : '';
  return `{ ${save}${open} && mv "$f~" "$f"; cat; } >/dev/null 2>&1; ${wait}${print ? `echo ${quote(print)}` : 'true'}`;
}

/** The same as one command that any shell can run, fish included. */
export const hookCommand = (...args: Parameters<typeof reportScript>): string =>
  `sh -c ${quote(reportScript(...args))}`;

/** Hooks by event, in the format that several agents have taken from Claude Code. `more` overrides fields of each. */
export const hookTable = (adapter: string, events: string[], more: object = {}): Record<string, object[]> =>
  Object.fromEntries(
    events.map((event) => [event, [{ hooks: [{ type: 'command', command: hookCommand(adapter, event), ...more }] }]]),
  );

/** Among the reports: a prompt that waits for the agent's plugin to take it. */
export const PROMPT_FILE = 'prompt';
