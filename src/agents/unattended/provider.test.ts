import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { adapterById } from '../profiles.ts';

const URL = 'https://models.example/v1';

/** For each CLI: how it names a variable, and its files with `key` as the chosen provider's, beside an unused one. */
const SETTINGS = {
  codex: [
    { env_key: 'MY_KEY' },
    (key) => ({
      '.codex/config.toml': stringify({
        model_provider: 'my.own',
        model_providers: {
          'my.own': { base_url: URL, ...(key.env_key ? key : { experimental_bearer_token: key }) },
          unused: { http_headers: { Authorization: 'unused-secret' } },
        },
      }),
    }),
  ],
  grok: [
    `\${MY_KEY}`,
    (api_key) => ({
      '.grok/config.toml': stringify({
        models: { default: 'mine' },
        model: { mine: { base_url: URL, api_key }, unused: { api_key: 'unused-secret' } },
      }),
    }),
  ],
  opencode: [
    '{env:MY_KEY}',
    (apiKey) => ({
      '.config/opencode/opencode.jsonc': `// Mine\n${JSON.stringify({
        model: 'mine/large',
        provider: { mine: { options: { baseURL: URL, apiKey } }, unused: { options: { apiKey: 'unused-secret' } } },
      })}`,
    }),
  ],
  pi: [
    '$MY_KEY',
    (apiKey) => ({
      '.pi/agent/settings.json': '{"defaultProvider":"mine"}',
      '.pi/agent/models.json': JSON.stringify({
        providers: { mine: { baseUrl: URL, apiKey }, unused: { apiKey: 'unused-secret' } },
      }),
    }),
  ],
  omp: [
    'MY_KEY',
    (key) => ({
      '.omp/agent/config.yml': 'modelRoles:\n  default: mine/large\n',
      '.omp/agent/models.yml': `providers:\n  mine:\n    baseUrl: ${URL}\n    apiKey: ${key}\n  unused:\n    apiKey: unused-secret\n`,
    }),
  ],
  hermes: [
    `\${MY_KEY}`,
    (key) => ({
      '.hermes/config.yaml': `model:\n  provider: custom:mine\nproviders:\n  mine:\n    api: ${URL}\n    api_key: ${key}\n  unused:\n    api_key: unused-secret\n`,
    }),
  ],
  droid: [
    `\${MY_KEY}`,
    (apiKey) => ({
      '.factory/settings.json': JSON.stringify({
        model: 'custom:Mine-0',
        customModels: [{ id: 'custom:Mine-0', baseUrl: URL, apiKey }, { apiKey: 'unused-secret' }],
      }),
    }),
  ],
};

function unattendedIn(id) {
  const HOME = mkdtempSync(join(tmpdir(), 'paddock-'));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  return (files, env = {}) => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(HOME, name)), { recursive: true });
      writeFileSync(join(HOME, name), content);
    }
    return adapterById(id).unattended({ cwd: '/task', env: { HOME, ...env }, isolated: true, skipsApprovals: false });
  };
}

test.each(Object.keys(SETTINGS))('%s: the chosen provider is carried over, and never a secret', async (id) => {
  const [unattended, [reference, filesWith]] = [unattendedIn(id), SETTINGS[id]];
  const { keys, variables, endpoints, files } = await unattended(filesWith(reference), { MY_KEY: 'own-secret' });
  expect([[...keys, ...variables], endpoints]).toEqual([
    expect.arrayContaining(['MY_KEY']),
    expect.arrayContaining([URL]),
  ]);
  expect(JSON.stringify(files)).toContain(URL);
  expect(JSON.stringify(files)).not.toContain('-secret');

  const refusesLiterals = fc.asyncProperty(fc.stringMatching(/^sk-[\w-]{12,40}$/), async (key) => {
    const { message } = await unattended(filesWith(key)).catch((error) => error);
    expect(message).toMatch(/holds a secret as .*Put it in a variable/);
    expect(message).not.toContain(key);
  });
  await fc.assert(refusesLiterals, { numRuns: 10 });
});

test('a secret in a header or an address is refused, and a broken file is named without being quoted', async () => {
  const unattended = unattendedIn('codex');
  const withProvider = (mine) => ({
    '.codex/config.toml': stringify({ model_provider: 'mine', model_providers: { mine } }),
  });
  for (const mine of [
    { http_headers: { 'X-Team': 'x' } },
    { base_url: 'https://me:x@host' },
    { query_params: { key: 'x' } },
  ])
    await expect(unattended(withProvider(mine))).rejects.toThrow('holds a secret');
  await expect(unattended({ '.codex/config.toml': 'key = sk-1' })).rejects.toThrow(
    /config\.toml, which cannot be parsed\. Fix it, and retry\.$/,
  );
});

test("with no provider chosen, a task gets those that have a key, and no other's host", async () => {
  expect(await unattendedIn('opencode')({}, { GROQ_API_KEY: 'x' })).toMatchObject({
    keys: ['GROQ_API_KEY'],
    endpoints: ['api.groq.com'],
  });
});
