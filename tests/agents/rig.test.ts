import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { clis } from '../rig/agents/clis/index.ts';
import { agentTest, startAgentWorld } from '../rig/agents/index.ts';

for (const { id, headless } of clis) {
  agentTest(id)(`${id} sends its prompt once and prints the mock's reply`, async ({ signal }) => {
    const home = mkdtempSync(join(tmpdir(), 'paddock-rig-'));
    const project = join(home, 'project');
    mkdirSync(project);
    const { env, model, flags, close } = await startAgentWorld({ home, project });
    onTestFinished(async () => {
      await close();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    });

    const run = promisify(execFile)(id, [...flags[id], ...headless, 'ping'], { cwd: project, env, signal });
    run.child.stdin.end();

    expect((await run).stdout).toContain('Mock reply: ping');
    expect(model.prompts).toEqual(['ping']);
  });
}
