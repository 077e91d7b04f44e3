// How `--help` and the command reference list commands: by job, with the everyday ones first.

import type { Command } from 'commander';

/** The names of commands, by heading. Both are listed in this order. */
type HelpGroups = Record<string, string[]>;

const TOP_LEVEL: HelpGroups = {
  Everyday: ['new', 'ls', 'attach', 'inbox', 'answer', 'prompt', 'review', 'task', 'stop', 'web'],
  'Panes and workspaces': ['tui', 'read', 'send', 'keys', 'wait', 'rename', 'sleep', 'top', 'recipe'],
  'Inbox and prompts': ['report', 'snooze', 'mute', 'answers', 'queue'],
  'Checkouts and sandboxes': ['worktree', 'trash', 'trust', 'sandbox', 'open'],
  Conversations: ['history', 'transcript', 'resume', 'fork', 'pin', 'unpin', 'reopen', 'restore'],
  Agents: ['agents', 'models', 'usage', 'explain', 'integrate', 'assistants', 'group', 'mail'],
  'Other machines and devices': ['host', 'move', 'serve', 'pair', 'device'],
  Scripting: ['events', 'mcp', 'guide', 'completion'],
  'Setup and upkeep': ['demo', 'doctor', 'server', 'service', 'upgrade', 'uninstall'],
};

/** For the commands whose own lists are long. */
const SECOND_LEVEL: Record<string, HelpGroups> = {
  task: {
    'Start and follow': ['new', 'ls', 'show', 'wait'],
    'Step in': ['reply', 'fix', 'retry', 'cancel', 'open', 'close', 'allow'],
    'Try and judge': ['setup', 'run', 'check', 'review', 'compare', 'pick'],
    Finish: ['merge', 'pr', 'rm', 'restore'],
  },
  review: {
    Read: ['changes', 'diff', 'viewed', 'looked'],
    Comment: ['comment', 'comments', 'send'],
    'Stage and commit': ['stage', 'unstage', 'discard', 'draft', 'commit', 'push'],
  },
};

function applyGroups(parent: Command, groups: HelpGroups): void {
  const order = Object.values(groups).flat();
  for (const command of parent.commands) {
    const heading = Object.keys(groups).find((each) => groups[each]?.includes(command.name()));
    if (heading) command.helpGroup(`${heading}:`);
  }
  // Commander lists groups and commands in the order of this array, and has no setting for another.
  (parent.commands as Command[]).sort((a, b) => order.indexOf(a.name()) - order.indexOf(b.name()));
  // Its own `help` command goes last.
  parent.commandsGroup(`${Object.keys(groups).at(-1)}:`).helpCommand(true);
}

/** Call once every command has been registered. */
export function groupHelp(program: Command): void {
  applyGroups(program, TOP_LEVEL);
  for (const command of program.commands) {
    const groups = SECOND_LEVEL[command.name()];
    if (groups) applyGroups(command, groups);
  }
}
