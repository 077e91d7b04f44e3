// A real Kubernetes cluster of the tests' own. Paddock's user there has the role that is shipped and no more, in a
// namespace that enforces the restricted profile.

import { execFileSync, spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseAllDocuments } from 'yaml';
import { findProgram } from '../../src/platform/programs.ts';
import { packRoot } from '../rig/docker.ts';
import { REMOTE_PROGRAMS } from './image.ts';
import { startLine } from './line.ts';
import { isInstalled, KUBERNETES } from './programs.ts';

const PATH = [join(KUBERNETES.folder, 'bin'), dirname(process.execPath), '/usr/bin:/bin:/usr/sbin:/sbin'].join(':');
const MANIFEST = join(import.meta.dirname, '../../src/sandboxes/kubernetes/deploy/paddock.yaml');

export const IMAGE = 'localhost/sandbox:1';
export const NAMESPACE = '/api/v1/namespaces/tasks';

/** What is missing for that. */
export const clusterNeeds = [
  ...(isInstalled(KUBERNETES) ? [] : ['Kubernetes (tests/clusters/install.ts)']),
  ...['containerd', 'runc', 'busybox', 'curl', 'ip', 'nft', 'openssl'].filter((name) => !findProgram(name, { PATH })),
  ...(existsSync('/usr/lib/cni/bridge') ? [] : ['containernetworking-plugins']),
  ...(existsSync('/sys/fs/cgroup/memory') ? [] : ['version 1 of cgroups']),
  ...(process.getuid?.() === 0 ? [] : ['root']),
];

/** In the form of `docker save`. */
function writeImage(folder: string, name: string, programs: Record<string, string>, Entrypoint: string[] = []) {
  const parts = mkdtempSync(join(folder, 'image-'));
  const layer = packRoot(parts, programs);
  const digest = `sha256:${createHash('sha256').update(readFileSync(layer)).digest('hex')}`;
  const config = {
    os: 'linux',
    architecture: process.arch === 'x64' ? 'amd64' : process.arch,
    config: { Env: ['PATH=/bin'], Entrypoint },
    rootfs: { type: 'layers', diff_ids: [digest] },
  };
  const Layers = [layer.slice(parts.length + 1)];
  writeFileSync(join(parts, 'config.json'), JSON.stringify(config));
  writeFileSync(join(parts, 'manifest.json'), JSON.stringify([{ Config: 'config.json', RepoTags: [name], Layers }]));
  execFileSync('tar', ['-C', parts, '-cf', `${parts}.tar`, 'manifest.json', 'config.json', ...Layers]);
  rmSync(parts, { recursive: true });
}

/** `volumes` is how many tasks it will ever have. */
export async function startCluster({ programs = {}, volumes = 60 } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-cluster-'));
  const tokens = { admin: randomBytes(16).toString('hex'), paddock: randomBytes(16).toString('hex') };
  const authority = join(folder, 'certs', 'apiserver.crt');
  const writeKubeconfig = (name: string, port: number, token: string) => {
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      users: [{ name: 'test', user: { token } }],
      clusters: [
        { name: 'test', cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority': authority } },
      ],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace: 'tasks' } }],
    };
    writeFileSync(join(folder, name), JSON.stringify(config));
    return join(folder, name);
  };
  writeKubeconfig('inside.json', 6443, tokens.admin);
  writeFileSync(join(folder, 'tokens'), `${tokens.admin},admin,1,system:masters\n${tokens.paddock},paddock,2\n`);
  writeImage(folder, 'localhost/pause:1', {}, ['/bin/sleep', '2147483647']);
  writeImage(folder, IMAGE, { ...REMOTE_PROGRAMS, ...programs });

  const host = spawn(join(import.meta.dirname, 'cluster.sh'), [folder], {
    env: { PATH, HOME: folder },
    stdio: ['pipe', 'pipe', 'inherit'],
    detached: true,
  });
  const answers = createInterface({ input: host.stdout })[Symbol.asyncIterator]();
  const socketPath = join(folder, 'api.sock');
  const line = await startLine(socketPath);
  if ((await answers.next()).value !== 'started') throw new Error(`The cluster did not start. See ${folder}.`);

  const agent = new Agent({ keepAlive: true, maxSockets: 16, ca: readFileSync(authority) });
  async function open(method: string, path: string, body?: object) {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const headers = { authorization: `Bearer ${tokens.admin}`, 'content-type': type };
    const asking = request({ socketPath, servername: 'kubernetes', agent, method, path, headers });
    const [response] = await once(asking.on('error', () => {}).end(body && JSON.stringify(body)), 'response');
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${await text(response)}`);
    return response;
  }
  /** As the cluster's administrator. */
  const call = async (method: string, path: string, body?: object) =>
    JSON.parse(await text(await open(method, path, body)));

  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await call('POST', '/api/v1/namespaces', { metadata: { name: 'tasks', labels } });
  const binding = {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'RoleBinding',
    metadata: { name: 'paddock' },
    roleRef: { kind: 'Role', name: 'paddock' },
    subjects: [{ kind: 'User', name: 'paddock' }],
  };
  for (const object of [...parseAllDocuments(readFileSync(MANIFEST, 'utf8')).map((part) => part.toJS()), binding]) {
    const plural = `${object.kind.toLowerCase().replace(/y$/, 'ie')}s`;
    await call('POST', `/apis/${object.apiVersion}/namespaces/tasks/${plural}`, object);
  }
  for (let number = 0; number < volumes; number++) {
    const path = join(folder, 'volumes', `${number}`);
    mkdirSync(path, { recursive: true });
    chmodSync(path, 0o777);
    await call('POST', '/api/v1/persistentvolumes', {
      metadata: { name: `volume-${number}` },
      spec: { capacity: { storage: '10Gi' }, accessModes: ['ReadWriteOnce'], hostPath: { path } },
    });
  }
  const isReady = async () => {
    const { status } = await call('GET', '/api/v1/nodes/node1');
    await call('GET', `${NAMESPACE}/serviceaccounts/default`);
    return status.conditions.some(({ type, status }: Record<string, string>) => type === 'Ready' && status === 'True');
  };
  for (let tries = 0; !(await isReady().catch(() => false)); await sleep(200))
    if (++tries === 500) throw new Error(`The node did not get ready. See ${folder}.`);
  // The controller that would lift this taint is off.
  await call('PATCH', '/api/v1/nodes/node1', { spec: { taints: null } });

  return {
    line,
    open,
    call,
    env: { KUBECONFIG: writeKubeconfig('user.json', line.port, tokens.paddock) },
    wrongToken: { KUBECONFIG: writeKubeconfig('stranger.json', line.port, 'wrong') },
    /** Runs a line of shell on the node. */
    async onNode(command: string) {
      host.stdin.write(`${command}\n`);
      if ((await answers.next()).value !== 'done') throw new Error(`${command} failed.`);
    },
    async stop() {
      line.close();
      agent.destroy();
      host.stdin.end();
      await once(host, 'exit');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
