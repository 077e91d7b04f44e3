// What it takes for each CLI to work in a sandbox with nobody there: its provider, its approvals and its sign-in.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { startIssuer } from '../rig/agents/issuer.ts';
import { write } from '../rig/git.ts';
import { commits, createAgentTasks, PROVIDER, RAN } from './tasks.ts';

for (const id of ['gemini', 'opencode', 'pi', 'omp', 'grok'])
  agentTest(id)(
    `${id}: a task asks before it commits, and is sent back to commit without asking`,
    async () => {
      const { instance, upstream, queue, request, inReview, skipApprovals, context } = await createAgentTasks('bwrap', {
        remote: true,
      });
      const task = await queue(id, commits('one'));
      // Pi has no approvals, and Grok's are given in its pane.
      if (id !== 'pi') {
        const asked = await request(task, 'git commit');
        await instance.ok(...(id === 'grok' ? ['keys', asked.pane, 'Enter'] : ['answer', asked.id, 'allow']));
      }
      await inReview(task, RAN, { commits: 1 });

      await skipApprovals();
      await instance.ok('task', 'reply', task.id, commits('two'));
      const { refused } = await inReview(task, RAN, { commits: 2 });
      // OpenCode would install a package, and Grok fetch its news.
      expect(refused.filter((host) => ['registry.npmjs.org', 'x.ai'].includes(host))).toEqual([]);
      expect(context()).toContain('commit -qm one');
      expect(new Set(upstream.asked.map(({ url }) => url))).toEqual(new Set([`${PROVIDER}:80`]));
    },
    120_000,
  );

agentTest('claude')('a task fails with no sign-in or with its turn, and on the host it always asks', async () => {
  const { instance, model, queue, request, becomes } = await createAgentTasks('bwrap', {
    settings: 'approvals = false',
  });
  const withoutToken = { CLAUDE_CODE_OAUTH_TOKEN: '' };
  const task = await queue('claude', '@@error', { env: withoutToken });
  await becomes(task, {
    status: 'failed',
    error: expect.stringMatching(/set ANTHROPIC_API_KEY.*sandbox login claude/),
  });
  await instance.ok('task', 'retry', task.id, { env: { ...withoutToken, ANTHROPIC_API_KEY: 'sk-ant-made-up' } });
  await becomes(task, { status: 'failed', error: expect.stringMatching(/turn failed.*400/) });
  expect(model.requests.at(-1).headers['x-api-key']).toBe('sk-ant-made-up');

  await request(await queue('claude', commits('one'), '--sandbox', 'host'), 'git commit');
});

agentTest('codex')("a sign-in serves tasks until it is deleted, and is apart from the user's own", async () => {
  const issuer = await startIssuer('token-for-tasks');
  const { instance, model, queue, becomes, inReview } = await createAgentTasks('bwrap', {
    settings: `allow = ["${issuer}"]`,
  });
  const own = '{"OPENAI_API_KEY":"sk-the-users-own"}';
  write(instance.home, {
    '.codex/auth.json': own,
    '.codex/config.toml': `chatgpt_base_url = "http://${issuer}/backend-api"\nmodel_provider = "mock"\n[model_providers.mock]\nname = "mock"\nbase_url = "${model.url}/codex/v1"\nrequires_openai_auth = true\n`,
  });
  const signedOut = { status: 'failed', error: expect.stringContaining('paddock sandbox login codex') };
  const task = await queue('codex', 'Hello');
  await becomes(task, signedOut);

  const pane = await instance.json(
    'sandbox',
    'login',
    'codex',
    '--',
    '--device-auth',
    `--experimental_issuer=http://${issuer}`,
  );
  await expect.poll(async () => (await instance.pane(pane)).exitCode).not.toBeNull();
  expect(await instance.read(pane)).toMatch(/ABCD-1234.*Successfully logged in/s);
  await instance.ok('task', 'retry', task.id);
  await inReview(task, 'Hello');
  expect(new Set(model.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set(['Bearer token-for-tasks']),
  );
  expect(readFileSync(join(instance.home, '.codex/auth.json'), 'utf8')).toBe(own);

  await instance.ok('sandbox', 'logout', 'codex');
  await instance.ok('task', 'reply', task.id, 'Again');
  await becomes(task, signedOut);
});
