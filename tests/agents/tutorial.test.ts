import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { git } from '../rig/git.ts';
import { follow } from '../rig/manual.ts';
import { createTutorialReader } from './manual.ts';

agentTest('claude')("the tutorial's commands print what it shows, and end with two tasks merged", async () => {
  const instance = await createTutorialReader();
  await follow('docs/tutorial.md', instance, instance.home);
  expect(git(instance.project, 'ls-files', '*.js')).toBe('goodbye.js\ngoodbye.test.js\nhello.js\nhello.test.js\n');
});
