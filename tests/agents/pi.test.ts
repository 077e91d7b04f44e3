import { historyScenario } from './history.ts';
import { agentScenarios } from './scenarios.ts';

agentScenarios('pi', {
  interrupt: ['Escape'],
  exit: '/quit',
  clear: '/new',
  denied: { state: 'done' },
  without: ['subagent', 'descriptions'],
  facts: { model: 'mock-model', contextUsed: 1240, contextWindow: 100_000 },
  model: 'mock/mock-model',
});

historyScenario('pi', { delegate: null });
