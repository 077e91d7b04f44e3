import type { AgentInfo } from '../../protocol/contract/agents.ts';
import type { AgentChoices } from '../../protocol/contract/groups.ts';

/** Agents that are not named here follow, in the order of their list. */
const OFFERED_FIRST = ['codex', 'gemini', 'antigravity', 'grok', 'claude'];

const rank = ({ id }: AgentInfo) => (OFFERED_FIRST.includes(id) ? OFFERED_FIRST.indexOf(id) : OFFERED_FIRST.length);

/** The installed agents, and which to offer: the configured one, else the last used, else the first. */
export function chooseAmong(all: AgentInfo[], configured?: string, lastUsed?: string): AgentChoices {
  const isConfigured = ({ id }: AgentInfo) => id.toLowerCase() === configured?.toLowerCase();
  const listed = all.filter((agent) => agent.path && (agent.visible || isConfigured(agent)));
  listed.sort((a, b) => rank(a) - rank(b));
  const offer = (agent: AgentInfo | undefined, because: NonNullable<AgentChoices['preferred']>['because']) =>
    agent ? { id: agent.id, because } : null;
  const last = listed.find(({ id }) => id === lastUsed);
  return {
    agents: listed.map(({ id, name, warning }) => ({ id, name, warning })),
    preferred:
      offer(listed.find(isConfigured), 'configured') ?? offer(last, 'last used') ?? offer(listed[0], 'first installed'),
  };
}
