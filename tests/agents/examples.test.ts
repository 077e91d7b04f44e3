import { execFile } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { initRepository } from '../rig/git.ts';
import { createAgentInstance } from './scenarios.ts';

async function runExample({ project, env }, name, ...args) {
  const script = join(process.env.PADDOCK_TEST_PACKAGE, 'examples', `${name}.mjs`);
  return (await promisify(execFile)(process.execPath, [script, ...args], { cwd: project, env, timeout: 80_000 }))
    .stdout;
}

agentTest('claude', 'codex')('the fan-out example collects a reply from each agent', async () => {
  const { instance, model } = await createAgentInstance();
  expect(await runExample(instance, 'fan-out', 'claude,codex', 'first job', 'second job')).toBe(
    '## first job\n\nMock reply: first job\n\n## second job\n\nMock reply: second job\n\n',
  );
  const asked = model.requests.filter(({ kind }) => kind === 'prompt').map(({ agent }) => agent);
  expect(asked.sort()).toEqual(['claude', 'codex']);
  expect(await instance.json('ls')).toEqual([]);
});

agentTest('claude', 'codex')(
  "the review example shows one agent another's diff, and brings the review back",
  async () => {
    const { instance, model } = await createAgentInstance();
    writeFileSync(join(instance.data, 'config.toml'), '[agents.claude]\nflags = "--allowedTools=Bash"\n');
    initRepository(instance.project, { 'a.txt': 'a\n' });
    // The mock obeys a prompt's first marker. In the reviewer's that is the one in the diff, which means nothing to it.
    const output = await runExample(
      instance,
      'implement-then-review',
      'claude',
      'codex',
      'side',
      'Go @@run echo @@new > b.txt',
    );
    expect(output).toMatch(/tool call is over.*## Review\n\nMock reply: Review this diff.*## Revised\n\nMock reply: /s);
    expect(model.prompts.slice(1)).toEqual([
      expect.stringContaining('+@@new'),
      expect.stringMatching(/Deal with this review.*Mock reply: Review this diff/s),
    ]);
    const [{ cwd }] = await instance.json('ls');
    expect([cwd, instance.project].map((folder) => existsSync(join(folder, 'b.txt')))).toEqual([true, false]);
  },
);
