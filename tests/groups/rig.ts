import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { createInstance } from '../rig/instance.ts';

/** An instance whose project grants this, and whose main is a plain command. */
export async function createGroup(grants = '', { main = ['sleep', '600'], ...options } = {}) {
  const instance = createInstance(options);
  writeFileSync(join(instance.project, 'paddock.toml'), `[group]\n${grants}\n`);
  const group = await instance.json('group', 'start', '--name', 'boss', '--', ...main);
  return Object.assign(instance, {
    group,
    worker: (line, ...flags) => instance.json('group', 'start-worker', ...flags, '--', 'sh', '-c', line),
    exited: ({ id }) => instance.json('wait', id, '--exit', '--timeout', '30'),
    async refused(...args) {
      const { code, stderr } = await instance.run(...args);
      expect(code, stderr).toBe(1);
      return stderr;
    },
  });
}

export const credentialOf = ({ pid }) =>
  /PADDOCK_CREDENTIAL=([^\0]+)/.exec(readFileSync(`/proc/${pid}/environ`, 'utf8'))[1];

/** The official client, on `paddock mcp` as that pane's agent would start it, or outside any pane. */
export async function connectMcp(instance, pane = undefined) {
  const [command, script] = instance.cli;
  const env = { ...instance.env, ...(pane && { PADDOCK_CREDENTIAL: credentialOf(pane) }) };
  const client = new Client({ name: 'a test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args: [script, 'mcp'], env, cwd: instance.project }));
  onTestFinished(() => client.close());
  const called = new Set();
  const call = async (name, input, isError) => {
    const result = await client.callTool({ name, arguments: input });
    expect(result.isError ?? false, `${name}: ${result.content[0].text}`).toBe(isError);
    if (!isError) called.add(name);
    return result.content[0].text;
  };
  return {
    /** The tools that have succeeded. */
    called,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    text: (name, input = {}) => call(name, input, false),
    json: async (name, input = {}) => JSON.parse(await call(name, input, false)),
    refused: (name, input = {}) => call(name, input, true),
  };
}
