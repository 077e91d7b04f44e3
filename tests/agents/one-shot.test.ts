import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { clis } from '../rig/agents/clis/index.ts';
import { agentTest } from '../rig/agents/index.ts';
import { runnerOf } from '../rig/agents/runner.ts';
import { createAgentInstance } from './scenarios.ts';

for (const { id } of clis) {
  agentTest(id)(`${id} answers one long prompt, as text, with no tools and no conversation listed`, async () => {
    const { instance, model } = await createAgentInstance();
    const { adapter, run } = runnerOf(id, instance);
    const secret = join(instance.home, 'secret.txt');
    writeFileSync(secret, 'marmalade');
    const lines = Array.from({ length: 4300 }, (_, line) => `+line ${line} "$x" 世界`);
    const prompt = ['--describe this @@reply', `+ @${secret} `, ...lines].join('\n');

    expect((await adapter.oneShot(run, prompt)).trim()).toBe('Mock reply: --describe this @@reply');
    const { body } = model.requests.find(({ prompt }) => prompt.includes(lines.join('\n')));
    // Codex declares its tools in the input, and keeps some.
    expect(body.tools?.flatMap((tool) => tool.functionDeclarations ?? tool) ?? []).toEqual([]);
    expect(JSON.stringify(model.requests)).not.toContain('marmalade');
    expect(await instance.json('history', '--all')).toEqual([]);
  });
}
