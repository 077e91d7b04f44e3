import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dialLocal } from '../src/client/local.ts';
import { contract } from '../src/protocol/contract/index.ts';
import { credentialOf } from './groups/rig.ts';
import { createInstance } from './rig/instance.ts';

const PATHS = Object.entries(contract).flatMap(([area, procedures]) =>
  Object.keys(procedures).map((name) => [area, name]),
);

/** With no input. Of `agents.integrate`, `history.pin` and `tasks.open`, only the harmless inputs are an agent's. */
const THE_USERS = `
  agents.integrate checkouts.trust devices.pair devices.revoke devices.setPush groups.pause groups.promote groups.start
  groups.stop groups.trust history.pin hosts.add hosts.answer hosts.install hosts.remove inbox.answer inbox.mute inbox.seen
  inbox.snooze mail.clear mail.list mail.wait panes.seen prompts.sendAnyway recipes.remove recipes.save restore.decline
  sandboxes.login sandboxes.logout server.restart server.stop serving.start serving.stop settings.set tasks.allow
  tasks.attach tasks.close tasks.open tasks.pick tasks.remove trash.empty web.link workspaces.close`
  .trim()
  .split(/\s+/);

const TOOLS = `
  agentTools.checkTask agentTools.context agentTools.lastReply agentTools.move agentTools.prompt agentTools.queueTask
  agentTools.screen agentTools.search agentTools.startWorker agentTools.stopWorker agentTools.tasks agentTools.wait
  mail.acknowledge mail.list mail.read mail.send mail.wait`
  .trim()
  .split(/\s+/);

async function walk(connection, isRefusal) {
  const refused = [];
  for (const path of PATHS)
    if (await connection.call(path, {}).then(() => false, isRefusal)) refused.push(path.join('.'));
  return refused.sort();
}

test("every procedure is walked as an agent's command, and with a pane's credential", async () => {
  const instance = createInstance();
  const pane = await instance.script('sleep 600');
  const { pid } = await instance.status();
  const dial = (socket, dialling) => dialLocal({ socket: join(instance.state, socket) }, 'a test', dialling);

  const agent = await dial('server.sock', { limit: 'agent' });
  const isGuard = ({ message }) => message.startsWith('A command that an agent runs may not');
  expect(await walk(agent, isGuard)).toEqual(THE_USERS);
  for (const call of [
    () => agent.api.prompts.submit({ pane: pane.id, bytes: Buffer.from('x'), force: true }),
    () => agent.api.recipes.run({ workspace: pane.workspace, name: 'x', trust: 'x' }),
  ])
    expect(await call().catch(isGuard)).toBe(true);
  expect(await agent.api.tasks.open({ task: 'none', mode: 'inspect' }).catch(({ code }) => code)).toBe('not-found');

  const tool = await dial('tools/socket', { credential: credentialOf(pane) });
  const forbidden = await walk(tool, ({ code }) => code === 'forbidden');
  expect(
    PATHS.map((path) => path.join('.'))
      .filter((name) => !forbidden.includes(name))
      .sort(),
  ).toEqual(TOOLS);
  for (const connection of [agent, tool]) connection.close();
  expect((await instance.status()).pid).toBe(pid);
});

test("a command in an agent's own process tree cannot stop the server", async () => {
  const instance = createInstance();
  const pane = await instance.script(
    `printf '\\033]7501;state=working:app=script\\007'; read -r _; paddock server stop --yes; echo "over $?"; sleep 600`,
  );
  await instance.ok('wait', pane.id, '--state', 'working');
  await instance.ok('keys', pane.id, 'Enter');
  await instance.waitForText(pane, 'over 1');
  expect(await instance.read(pane)).toContain('may not stop the server');
});
