// Who may call a procedure. Each declares that, and the server checks it before anything else.

/**
 * Callers other than the user. An `observer` is a paired device that may only look, an `agent` is any command that runs
 * inside an agent's process tree, and a `pane` is whoever has a pane's credential, as the MCP tools do.
 */
export type OtherCaller = 'observer' | 'agent' | 'pane';

export interface Access {
  openTo: readonly OtherCaller[];
  /** What an agent is told that it may not do. For a procedure that is open to agents, only some inputs give one. */
  forUser?: (input: Record<string, unknown>) => string | false;
  /** It reaches a pane's program, so a call that was held up on its way is dropped. */
  isInput?: true;
  /** It does not run on Windows. This is what it is called there. */
  needsPosix?: string;
}

/** It reads no file by its name, starts no program of the caller's choosing, and changes nothing. */
export const ANYONE: Access = { openTo: ['observer', 'agent'] };

/** An agent outside a sandbox could do as much by other means. What it starts is still subject to its group's grants. */
export const AGENTS: Access = { openTo: ['agent'] };

/** An MCP tool. */
export const TOOLS: Access = { openTo: ['agent', 'pane'] };

/** It is the user's to decide. `action` follows "A command that an agent runs may not". */
export const userOnly = (action: string): Access => ({ openTo: [], forUser: () => action });
