import { expect, onTestFinished } from 'vitest';
import { Client } from '../../src/client/client.ts';
import { dialLocal } from '../../src/client/local.ts';
import { testUnless } from '../rig/programs.ts';
import { SSH_NEEDS, startSshd } from '../rig/sshd.ts';

export const sshTest = testUnless(SSH_NEEDS);

export async function startMachine() {
  const machine = await startSshd();
  onTestFinished(machine.close);
  return machine;
}

/** Adds the machine as `far`. Gives the instance's ways to run commands, aimed there. */
export async function addHost(instance, machine, ...flags) {
  await instance.ok('host', 'add', 'far', '--ssh', 'box', '--ssh-config', machine.config, '--yes', ...flags);
  const aimed =
    (how) =>
    (...args) => {
      const firstOption = args.findIndex((arg) => typeof arg === 'object' || arg.startsWith('-'));
      return instance[how](...args.toSpliced(firstOption === -1 ? args.length : firstOption, 0, '--host', 'far'));
    };
  const info = async () => (await instance.json('host', 'ls'))[0];
  return {
    run: aimed('run'),
    ok: aimed('ok'),
    json: aimed('json'),
    info,
    becomes: (status) => expect.poll(info, { timeout: 40_000 }).toMatchObject({ status }),
    /** A client of that host, by way of this one's server, as a browser is. */
    async client() {
      const dial = () => dialLocal({ socket: `${instance.state}/server.sock` }, 'a test', { host: 'far' });
      const client = new Client(async () => (await dial()) ?? Promise.reject(new Error('Offline.')));
      onTestFinished(() => client.close());
      await expect.poll(() => client.getSnapshot().status).toBe('online');
      return client;
    },
  };
}
