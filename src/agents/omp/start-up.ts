import { join } from 'node:path';
import { processes } from '../../platform/processes.ts';
import type { AgentContext, Job } from '../adapter.ts';
import { textIn } from '../logs/peek.ts';
import { agentFolderOf } from './reader.ts';

const SKIPS_WIZARD = /^(-[cr]|--(continue|resume|session|fork))(=|$)/;

/** Whether its set-up wizard, under which its title says ready, is still to be finished. A task never has one. */
export function needsSetUp({ env }: AgentContext, { pid, sandboxed }: Job): boolean {
  if (sandboxed || processes.arguments(pid).some((word) => SKIPS_WIZARD.test(word))) return false;
  if (!/^(0|false|no|)$/i.test(processes.variable(pid, 'OMP_SKIP_SETUP') ?? '')) return false;
  const settings = ['config.yml', 'config.yaml'].map((name) => textIn(join(agentFolderOf(env), name))).join('\n');
  return !/setupVersion"?: *[1-9]|setupWizard"?: *false/.test(settings);
}
