import { join } from 'node:path';
import { createInstance } from '../../rig/instance.ts';
import { claudeLog } from '../../rig/logs.ts';

/** An instance, and `log` to start a conversation of Claude Code in it. */
export function withLogs(options = {}) {
  const paddock = createInstance(options);
  const log = (cwd = paddock.project, fields = {}) => claudeLog(join(paddock.home, '.claude'), cwd, fields);
  return { paddock, log };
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
