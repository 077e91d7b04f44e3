import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { reportScript } from '../../src/agents/signals/hooks.ts';

/** Runs the hook by which Claude Code asks about a plan, for a stand-in's pane. Gives the decision that it gets. */
export async function reportPlan(instance, pane, plan) {
  const script = reportScript('claude', 'PermissionRequest', { awaitReplyUnless: '"agent_id"' });
  const env = { PATH: '/usr/bin:/bin', PADDOCK_REPORTS: join(instance.state, 'panes', pane.id, 'reports') };
  const hook = promisify(execFile)('sh', ['-c', script], { env });
  hook.child.stdin.end(JSON.stringify({ tool_name: 'ExitPlanMode', tool_input: { plan } }));
  return JSON.parse((await hook).stdout).hookSpecificOutput.decision;
}
