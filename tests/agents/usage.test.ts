import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { runnerOf } from '../rig/agents/runner.ts';
import { createAgentInstance } from './scenarios.ts';

const test = agentTest('claude', 'codex', 'omp');
const RESET_S = 1_900_000_000;

/** A Codex home with a made-up ChatGPT login, whose limits come from a server on loopback. */
async function signInToCodex(home) {
  const window = (used_percent, hours) => ({
    used_percent,
    limit_window_seconds: 3600 * hours,
    reset_after_seconds: 60,
    reset_at: RESET_S,
  });
  const limits = {
    allowed: true,
    limit_reached: false,
    primary_window: window(25, 5),
    secondary_window: window(90, 168),
  };
  const server = createServer(({ url }, response) =>
    url.endsWith('/usage')
      ? response.end(JSON.stringify({ plan_type: 'plus', rate_limit: limits }))
      : response.writeHead(404).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const claims = {
    email: 'a@example.com',
    'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: 'a' },
  };
  const token = `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.c2ln`;
  const tokens = { id_token: token, access_token: token, refresh_token: 'made-up', account_id: 'a' };
  mkdirSync(home);
  writeFileSync(join(home, 'auth.json'), JSON.stringify({ tokens, last_refresh: new Date() }));
  writeFileSync(join(home, 'config.toml'), `chatgpt_base_url = "http://127.0.0.1:${server.address().port}"\n`);
}

test('paddock usage asks each installed CLI for its quota, with no model turn', async () => {
  const { instance, model } = await createAgentInstance();
  await signInToCodex(join(instance.home, 'plus'));
  writeFileSync(
    join(instance.data, 'config.toml'),
    '[agents.plus]\nextends = "codex"\nhome = "~/plus"\n[agents.off]\nextends = "claude"\nquota = false\n',
  );
  writeFileSync(join(instance.bin, 'hermes'), '#!/bin/sh\necho broken >&2; exit 1\n', { mode: 0o755 });

  const resetsAt = new Date(1000 * RESET_S).toISOString();
  const windows = [
    { label: '5 hours', remaining: 0.75, resetsAt },
    { label: 'Week', remaining: 0.1, resetsAt },
  ];
  expect((await instance.json('usage')).quota).toMatchObject([
    { agent: 'claude', status: 'unavailable', error: null },
    { agent: 'codex', status: 'unavailable', error: null },
    { agent: 'omp', status: 'signed-out', error: null },
    { agent: 'hermes', status: 'unknown', error: 'broken' },
    { agent: 'plus', status: 'ok', plan: 'plus', windows },
  ]);
  const printed = await instance.ok('usage');
  expect(printed).toMatch(/5 hours +█{15}░{5} +75% left +resets/);
  expect(printed).toContain('Oh My Pi: not signed in');
  expect(model.requests).toEqual([]);
  expect(await instance.json('history', '--all')).toEqual([]);

  for (const id of ['claude', 'codex']) {
    const HOME = join(instance.root, id);
    mkdirSync(HOME);
    const { adapter, run } = runnerOf(id, { ...instance, env: { HOME, PATH: instance.env.PATH } });
    expect(await adapter.askQuota(run), id).toMatchObject({ status: 'signed-out' });
  }
});
