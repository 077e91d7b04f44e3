import { expect } from 'vitest';
import { historyScenario } from './history.ts';
import { agentScenarios } from './scenarios.ts';

agentScenarios('omp', {
  ...{ interrupt: ['Escape'], exit: '/exit', clear: '/new', denied: { state: 'done' }, resetTime: false },
  facts: { model: 'mock-model', contextUsed: expect.any(Number), contextWindow: 100_000 },
  model: 'mock/mock-model',
});

historyScenario('omp');
