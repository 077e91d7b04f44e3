import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import type { Scratch } from './scratch.ts';
import { eventually } from './waiting.ts';

export interface Wire {
  bytesPerMs: number;
  delayMs: number;
}

async function listening(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** It queues all that it is given, as the buffers along a real slow link do. */
function carry(from: Socket, to: Socket, wire: Wire): void {
  let freeAt = 0;
  let arrived = Promise.resolve();
  from.on('error', () => {}).on('close', () => to.destroy());
  from.on('data', (bytes) => {
    freeAt = Math.max(freeAt, performance.now()) + bytes.length / wire.bytesPerMs;
    const due = freeAt + wire.delayMs;
    arrived = arrived.then(async () => {
      if (due > performance.now() + 1)
        await new Promise((resolve) => setTimeout(resolve, due - performance.now()).unref());
      to.write(bytes);
    });
  });
}

/** Starts an sshd for this user, whose sessions have the scratch HOME and `env`. Gives a config with the alias `far`. */
export async function startSshd(scratch: Scratch, env: Record<string, string>, wire?: Wire): Promise<string> {
  const probe = createServer();
  const port = await listening(probe);
  await once(probe.close(), 'close');
  for (const key of ['hostkey', 'id'])
    await scratch.run('ssh-keygen', '-qt', 'ed25519', '-N', '', '-f', scratch.path(key));
  const variables = Object.entries({ ...scratch.env, ...env }).filter(([name]) => name !== 'TERM');
  const settings = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${scratch.path('hostkey')}`,
    `AuthorizedKeysFile ${scratch.path('id.pub')}`,
    `PidFile ${scratch.path('sshd.pid')}`,
    'StrictModes no',
    'UsePAM no',
    'PasswordAuthentication no',
    'PermitUserRC no',
    `SetEnv ${variables.map(([name, value]) => `${name}=${value}`).join(' ')}`,
  ];
  writeFileSync(scratch.path('sshd_config'), settings.join('\n'));
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });
  const sshd = spawn('/usr/sbin/sshd', ['-D', '-f', scratch.path('sshd_config')], { stdio: 'ignore' });
  scratch.onClose(() => sshd.kill());

  const slow =
    wire &&
    createServer({ noDelay: true }, (near) => {
      const far = connect({ port, host: '127.0.0.1', noDelay: true });
      carry(near, far, wire);
      carry(far, near, wire);
    });
  scratch.onClose(() => slow?.close());
  const config = scratch.path('ssh_config');
  writeFileSync(scratch.path('known'), `far ${readFileSync(scratch.path('hostkey.pub'))}`);
  const alias = [
    'HostName 127.0.0.1',
    `Port ${slow ? await listening(slow) : port}`,
    'HostKeyAlias far',
    'IdentitiesOnly yes',
  ];
  writeFileSync(
    config,
    [...alias, `IdentityFile ${scratch.path('id')}`, `UserKnownHostsFile ${scratch.path('known')}`].join('\n'),
  );
  await eventually('sshd to answer', () => scratch.run('ssh', '-F', config, 'far', 'echo up').catch(() => ''));
  return config;
}
