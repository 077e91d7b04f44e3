import { join } from 'shlex';
import type { RecipePane } from '../../../protocol/config.ts';
import type { Pane } from '../../../protocol/pane.ts';

function programOf({ agent, command }: Pane, agents: string[]): RecipePane {
  const isShell = /^\S*sh( -l)?$/.test(command.join(' '));
  if (agent && agents.includes(agent)) {
    const model = command.find((word) => word.startsWith('--model='))?.slice('--model='.length);
    return model ? { agent, model } : { agent };
  }
  if (isShell || command.length === 0) return {};
  return {
    command: command.length === 3 && command[0] === '/bin/sh' && command[1] === '-c' ? command[2] : join(command),
  };
}

/** What would start these panes again. A private pane's command is not for the disk, so it is left out. */
export const recipeFrom = (panes: Pane[], root: string, agents: string[]): RecipePane[] =>
  panes
    .filter((pane) => !pane.private)
    .map((pane) => ({
      name: pane.name,
      ...programOf(pane, agents),
      ...(pane.cwd.startsWith(`${root}/`) && { directory: pane.cwd.slice(root.length + 1) }),
    }));
