import { useState } from 'react';
import { briefLabel } from '../../../../client/names.ts';
import { useAgentName } from '../../app/context.ts';
import { usePanesIn } from '../watch.ts';

/** Which agent a prompt about a checkout goes to, and the part of a form that says so or asks. */
export function useAuthor(checkout: string) {
  const agentName = useAgentName();
  const agents = usePanesIn(checkout).flatMap(({ agent, ...pane }) => (agent ? { ...pane, agent } : []));
  const [chosen, setChosen] = useState<string>();
  const pane = (agents.find(({ id }) => id === chosen) ?? agents[0])?.id;
  const field = pane ? (
    <label>
      Agent
      <select value={pane} onChange={({ target }) => setChosen(target.value)}>
        {agents.map((each) => (
          <option key={each.id} value={each.id}>
            {briefLabel(each)} · {agentName(each.agent)}
          </option>
        ))}
      </select>
    </label>
  ) : (
    <p>No agent is running in this checkout, so its last conversation will be resumed.</p>
  );
  return { pane, field };
}
