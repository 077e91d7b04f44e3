import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInstance } from '../../rig/instance.ts';
import { claudeLog } from '../../rig/logs.ts';

/** An instance, and `log` to start a conversation of Claude Code in it. */
export function withLogs(options = {}) {
  const paddock = createInstance(options);
  const log = (cwd = paddock.project, fields = {}) => claudeLog(join(paddock.home, '.claude'), cwd, fields);
  return { paddock, log };
}

/** One turn of Pi, which reports its cost, and resumes only in its own directory. */
export function piLog(paddock, cwd, prompt) {
  const usage = { input: 900, output: 100, totalTokens: 1000, cost: { total: 1.25 } };
  const records = [
    { type: 'session', id: 'pi-session', cwd },
    { type: 'model_change', id: 'a', parentId: null, modelId: 'test' },
    { type: 'message', id: 'b', parentId: 'a', message: { role: 'user', content: prompt } },
    { type: 'message', id: 'c', parentId: 'b', message: { role: 'assistant', content: [], usage } },
  ];
  const folder = join(paddock.home, '.pi', 'agent', 'sessions', 'project');
  const timestamp = new Date().toISOString();
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'turn.jsonl'),
    records.map((record) => `${JSON.stringify({ ...record, timestamp })}\n`).join(''),
  );
}

export const messagesOn = (scope) => scope.getByRole('region', { name: 'Messages' });

export const rowOn = (page, text) => page.locator('.history-row', { hasText: text });

/** The text of the blocks that are in sight. */
export const inSight = (scope) =>
  messagesOn(scope).evaluate((scroller) => {
    const { top, bottom } = scroller.getBoundingClientRect();
    return [...scroller.querySelectorAll('.block')]
      .filter((block) => block.getBoundingClientRect().bottom > top && block.getBoundingClientRect().top < bottom)
      .map((block) => (block.querySelector('.prose') ?? block).textContent);
  });
