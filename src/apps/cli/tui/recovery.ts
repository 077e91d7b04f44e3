import { type Group, hasEnded, type Main } from '../../../protocol/group.ts';
import { count } from '../output.ts';

export interface Recovery {
  status: Main['status'] | 'none';
  summary: string;
  choices: { command: string; does: string }[];
}

const quoted = (word: string) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** What became of a project's main agent, and the commands that follow from that. `pane` names its pane, if that is left. */
export function recoveryOf(
  group: Group | null,
  { pane, config, restorable = 0 }: { pane?: string | undefined; config?: string | undefined; restorable?: number },
): Recovery {
  const main = group?.main;
  const restore = { command: 'paddock restore', does: `bring back ${count(restorable, 'pane')} that a reboot ended` };
  const restoring = restorable > 0 ? [restore] : [];
  const unharmed = (status: Recovery['status'], why: string): Recovery => ({
    status,
    summary: `${restorable > 0 ? 'A reboot ended some panes, and' : 'Nothing to recover:'} ${why}.`,
    choices: restoring,
  });
  if (!main) return unharmed('none', 'this project has no main agent yet');
  const { status, agent, resumable } = main;
  const who = agent ? `main agent (${agent})` : 'main pane';
  if (!hasEnded(main)) return unharmed(status, `the ${who} is ${status}`);

  const tui = `paddock tui${config ? ` --config ${quoted(config)}` : ''}`;
  const resume = { command: `${tui} --resume`, does: `continue conversation ${main.conversation}` };
  const fresh = { command: `${tui} --new${agent ? ` --agent ${quoted(agent)}` : ''}`, does: 'start a new main agent' };
  const aboutPane = (name: string) => [
    { command: `paddock read ${quoted(name)} --history`, does: 'read what it last showed' },
    { command: `paddock stop ${quoted(name)}`, does: 'remove its pane' },
  ];
  return {
    status,
    summary:
      status === 'interrupted' ? `The start of the ${who} was interrupted before it ran.` : `The ${who} has stopped.`,
    choices: [...restoring, ...(resumable ? [resume] : []), fresh, ...(pane ? aboutPane(pane) : [])],
  };
}
