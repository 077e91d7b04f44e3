import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { isAlive } from '../rig/instance.ts';
import { startAgent } from './scenarios.ts';

const FLAGS = { claude: '--verbose', codex: '--no-alt-screen' };

for (const id of ['claude', 'codex'])
  agentTest(id)(`${id}: it sleeps, and keys wake it in its conversation, with its flags`, async () => {
    const agent = await startAgent(id, { options: ['--', FLAGS[id]] });
    const { instance, client, model, pane, now, inbox, becomes } = agent;
    const { conversation, facts } = await agent.turn('first');
    const items = inbox();

    expect(await instance.json('sleep', pane.name)).toMatchObject({ asleep: true, exitCode: null, state: 'done' });
    expect(isAlive(pane.pid)).toBe(false);
    await instance.kill();
    expect(await instance.pane(pane)).toMatchObject({ asleep: true, agent: id, state: 'done', conversation });
    expect((await instance.pane(pane)).facts.model).toBe(facts.model);
    expect(await instance.json('inbox')).toMatchObject([{ id: items[0].id }]);
    expect(await instance.read(pane)).toContain('Mock reply: first');
    expect(await instance.json('resume', conversation)).toMatchObject({ id: pane.id, asleep: true });

    await expect.poll(() => client.online).toBe(true);
    const view = client.openView(pane.id, { role: 'desktop', size: null }, { output: (_, done) => done(), event() {} });
    await client.api.panes.takeControl({ pane: pane.id });
    for (const key of 'sécond thx\x7fought\r') expect(view.write(Buffer.from(key))).toBe(true);
    await becomes({ asleep: false, state: 'done', message: 'Mock reply: sécond thought', conversation });
    expect(model.prompts).toEqual(['first', 'sécond thought']);
    expect(now().command).toContain(FLAGS[id]);
  });
