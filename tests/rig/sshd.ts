import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const REMOTE_UID = 61_234;
export const PASSWORD = 'open sesame';

export const SSH_NEEDS = [
  ...(process.getuid() === 0 ? [] : ['root']),
  ...['/usr/sbin/sshd', '/usr/bin/ssh', '/usr/bin/openssl', '/usr/bin/tini'].filter((program) => !existsSync(program)),
];

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A wire to a port. Once cut it holds what is sent and tells neither end, as a lost network does. */
async function startWire(port) {
  const sockets = new Set();
  const wire = { connections: 0, isCut: false };
  const server = createServer({ noDelay: true }, (near) => {
    if (wire.isCut) return near.destroy();
    wire.connections++;
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (bytes) => to.write(bytes)).on('error', () => {});
      from.on('close', () => sockets.delete(from) && to.end());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const set = (isCut) => {
    wire.isCut = isCut;
    for (const socket of sockets) socket[isCut ? 'pause' : 'resume']();
  };
  return Object.assign(wire, {
    port: server.address().port,
    cut: () => set(true),
    restore: () => set(false),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  });
}

/** A real sshd, which stands for another machine. Its `config` has the aliases `box`, by key, and `asking`, by password. */
export async function startSshd() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'paddock-sshd-')));
  const at = (name) => join(folder, name);
  const [home, port] = [at('home'), await freePort()];
  chmodSync(folder, 0o755);
  mkdirSync(home);
  for (const key of ['hostkey', 'id']) execFileSync('ssh-keygen', ['-qt', 'ed25519', '-N', '', '-f', at(key)]);
  const hash = `${execFileSync('openssl', ['passwd', '-6', PASSWORD])}`.trim();
  writeFileSync(at('passwd'), `${readFileSync('/etc/passwd')}far:x:${REMOTE_UID}:${REMOTE_UID}::${home}:/bin/sh\n`);
  writeFileSync(at('shadow'), `far:${hash}:20000:0:99999:7:::\n`);
  const server = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${at('hostkey')}`,
    `PidFile ${at('pid')}`,
    `AuthorizedKeysFile ${at('id.pub')}`,
    'AllowUsers far',
    'StrictModes no',
    'UsePAM no',
    'KbdInteractiveAuthentication no',
    'AcceptEnv *',
    'SetEnv PATH=/usr/bin:/bin',
  ];
  writeFileSync(at('sshd_config'), server.join('\n'));
  const own = () => execFileSync('chown', ['-R', `${REMOTE_UID}:${REMOTE_UID}`, home]);
  own();
  const namespaces = ['--mount', '--pid', '--fork', '--mount-proc', '--kill-child', 'tini', '--'];
  const machine = spawn('unshare', [...namespaces, join(import.meta.dirname, 'sshd.sh'), folder], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(machine, 'exit');
  await once(machine.stdout, 'data');

  const wire = await startWire(port);
  writeFileSync(at('known'), `box ${readFileSync(at('hostkey.pub'))}`);
  const client = [
    'Host box direct',
    'HostKeyAlias box',
    `IdentityFile ${at('id')}`,
    `UserKnownHostsFile ${at('known')}`,
    'Host direct',
    `Port ${port}`,
    'Host asking',
    'PubkeyAuthentication no',
    `UserKnownHostsFile ${at('unknown')}`,
    'Host *',
    'HostName 127.0.0.1',
    `Port ${wire.port}`,
    'User far',
    'IdentitiesOnly yes',
    'IdentityAgent none',
    'SendEnv *',
  ];
  writeFileSync(at('config'), `${client.join('\n')}\n`);
  return {
    home,
    wire,
    own,
    port,
    config: at('config'),
    /** Has the client notice a cut within seconds. */
    hurry: () => writeFileSync(at('config'), 'ServerAliveInterval 1\nServerAliveCountMax 3\n', { flag: 'a' }),
    /** Runs a line of shell there, over a connection of its own. */
    run: (line) => execFileSync('ssh', ['-F', at('config'), 'direct', line], { encoding: 'utf8', env: {} }),
    async close() {
      wire.close();
      machine.stdin.end();
      await ended;
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
