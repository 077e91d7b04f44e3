import { agentCommands } from './commands/agents.ts';
import { assistantCommands } from './commands/assistants.ts';
import { groupCommands } from './commands/groups.ts';
import { historyCommands } from './commands/history.ts';
import { hostCommands } from './commands/hosts.ts';
import { inboxCommands } from './commands/inbox.ts';
import { mailCommands } from './commands/mail.ts';
import { mcpCommand } from './commands/mcp.ts';
import { openCommand } from './commands/open.ts';
import { promptCommands } from './commands/prompts.ts';
import { recipeCommands } from './commands/recipes.ts';
import { reportCommand } from './commands/report.ts';
import { resumeCommands } from './commands/resume.ts';
import { reviewCommands } from './commands/review.ts';
import { sandboxCommands } from './commands/sandbox.ts';
import { scriptingCommands } from './commands/scripting.ts';
import { serverCommands } from './commands/server.ts';
import { servingCommands } from './commands/serving.ts';
import { sleepCommand } from './commands/sleep.ts';
import { taskCommands } from './commands/tasks.ts';
import { tuiCommands } from './commands/tui.ts';
import { upkeepCommands } from './commands/upkeep.ts';
import { usageCommand } from './commands/usage.ts';
import { webCommand } from './commands/web.ts';
import { worktreeCommands } from './commands/worktree.ts';

/** Those that scripts run most come first. Completion needs all the others, so it comes last. */
export const otherCommands = [
  tuiCommands,
  webCommand,
  sleepCommand,
  promptCommands,
  inboxCommands,
  historyCommands,
  resumeCommands,
  usageCommand,
  worktreeCommands,
  reviewCommands,
  taskCommands,
  reportCommand,
  sandboxCommands,
  groupCommands,
  mailCommands,
  mcpCommand,
  openCommand,
  agentCommands,
  assistantCommands,
  recipeCommands,
  hostCommands,
  servingCommands,
  serverCommands,
  upkeepCommands,
  scriptingCommands,
];
