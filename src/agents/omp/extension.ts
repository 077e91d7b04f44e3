import type { followSession, Host } from '../pi/family.ts';
import type { Reporter } from '../signals/plugin.ts';
import type { holdUntilStarted } from './hold.ts';

/** Runs inside Oh My Pi, once more for each subagent, so it may use only its arguments. */
export const extension =
  (reportNow: Reporter, follow: typeof followSession, hold: typeof holdUntilStarted) => (host: Host) => {
    const report = hold(reportNow, host);
    const { on, endTurn } = follow(report, host);
    const inputs = new Map<string, unknown>();

    // A retry or a subagent's result will start it again.
    on('agent_end', ({ willContinue }) => willContinue || endTurn());
    on('tool_execution_start', ({ toolCallId: key, toolName, args }) => {
      inputs.set(key, args);
      if (toolName === 'ask') report('question', { key, input: args });
    });
    on('tool_execution_end', ({ toolCallId: key, toolName }) => {
      inputs.delete(key);
      if (toolName === 'ask') report('answered', { key });
    });
    on('tool_approval_requested', ({ toolCallId, toolName, approvalMode }) => {
      report('facts', { mode: approvalMode });
      report('permission', { key: `approve ${toolCallId}`, tool: toolName, input: inputs.get(toolCallId) });
    });
    on('tool_approval_resolved', ({ toolCallId }) => report('answered', { key: `approve ${toolCallId}` }));
  };
