import type { Agents } from '../../agents/agents.ts';
import type { Prompts } from './prompts.ts';

/** Queues each first prompt that its launch has held back. */
export function queueHeldPrompts(agents: Agents, prompts: Prompts): void {
  agents.on('watching', (agentPane) => {
    const { pane } = agentPane;
    const queue = () => {
      const { launched } = pane.record;
      if (!launched?.heldPrompt) return;
      prompts.handOver(agentPane, agentPane.tracker.tracked.since, launched.heldPrompt);
      pane.change({ launched: { ...launched, heldPrompt: undefined } });
    };
    pane.on('started', queue).on('resumed', queue);
  });
}
