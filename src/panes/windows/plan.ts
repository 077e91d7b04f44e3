// What the server tells a pane's wrapper to run, and how the wrapper runs it.

import { type Environment, findProgram } from '../../platform/programs.ts';
import { type Invocation, invocationOf } from '../../platform/windows/command-line.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { NOTICE_SEQUENCE, RESET_TERMINAL, writeEnding } from '../ending.ts';
import type { Start } from '../terminals.ts';

export const PLAN_VARIABLE = 'PADDOCK_PLAN';

/** `env` is added to the wrapper's own. */
export type Job = Invocation & { env: Environment };

interface Plan {
  job: Job;
  shell: Job | undefined;
  endingFile: string;
}

/** The wrapper's environment. What could not be started is refused here, while the caller can still be told. */
export function planned({ program, enriched, endingFile }: Start, find = findProgram): Environment {
  // The wrapper runs on Node too, and must not take the user's flags for it.
  const { NODE_OPTIONS, ...env } = program.env;
  const jobOf = ([name = '', ...args]: string[], added?: Environment): Job => {
    const found = find(name, env, program.cwd);
    if (!found) throw new PaddockError('refused', `"${name}" was not found by PATH and PATHEXT`);
    return { ...invocationOf([found, ...args], env), env: { ...(NODE_OPTIONS && { NODE_OPTIONS }), ...added } };
  };
  const job = jobOf((enriched ?? program).command, enriched?.env);
  const plan: Plan = { job, shell: program.fallback && jobOf(program.fallback), endingFile };
  return { ...env, [PLAN_VARIABLE]: JSON.stringify(plan) };
}

interface Stage {
  /** Gives its exit code. */
  run(job: Job): Promise<number>;
  print(text: string): void;
  /** Drops what was typed and not read, and puts the console's modes back. */
  clear(): Promise<void>;
}

/** Gives the code to exit with. */
export async function carryOut({ job, shell, endingFile }: Plan, stage: Stage): Promise<number> {
  let code = await stage.run(job);
  if (shell) {
    writeEnding(endingFile, 'agent', code);
    stage.print(RESET_TERMINAL + NOTICE_SEQUENCE);
    // What was typed for the agent must not run in the shell.
    await stage.clear();
    code = await stage.run(shell);
  }
  writeEnding(endingFile, 'exit', code);
  return code;
}
