import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fetchNode, fetchPackage } from '../../src/features/hosts/ssh/downloads.ts';
import { exportBuild } from '../../src/platform/builds.ts';
import { write } from '../rig/git.ts';
import { createInstance } from '../rig/instance.ts';

/** Serves a stand-in for Node's downloads and for a registry. */
async function serve(files) {
  const server = createServer(({ url }, response) => {
    const content = files[decodeURIComponent(url)];
    response.writeHead(content ? 200 : 404, { 'content-type': 'application/json' }).end(content);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

function archive(root, top, files) {
  write(join(root, top), files);
  return execFileSync('tar', ['-czf', '-', top], { cwd: root });
}

test('for another platform, Node and the native modules are fetched, and what fails its checksum is not kept', async () => {
  const instance = createInstance();
  const [cache, target] = ['cache', 'target'].map((name) => join(instance.root, name));
  const [name, release] = [`node-${process.version}-darwin-arm64`, `/${process.version}`];
  const node = archive(instance.root, name, { 'bin/node': 'a node', 'README.md': '' });
  const files = {
    [`${release}/${name}.tar.gz`]: node,
    [`${release}/SHASUMS256.txt`]: `${'0'.repeat(64)}  ${name}.tar.gz\n`,
  };
  const mirror = await serve(files);
  await expect(fetchNode(cache, mirror, 'darwin-arm64')).rejects.toThrow('does not match its checksum');
  expect(readdirSync(cache)).toEqual([]);
  files[`${release}/SHASUMS256.txt`] = `${createHash('sha256').update(node).digest('hex')}  ${name}.tar.gz\r\n`;
  expect(readFileSync(await fetchNode(cache, `${mirror}/`, 'darwin-arm64'), 'utf8')).toBe('a node');

  await instance.ok('ls');
  await exportBuild(realpathSync(join(instance.state, 'builds/good')), target, 'darwin-arm64', (name, version) => {
    files['/native.tgz'] = archive(instance.root, 'package', {
      'package.json': JSON.stringify({ name, version }),
      'koffi.node': '',
    });
    files[`/${name}`] = JSON.stringify({
      name,
      versions: { [version]: { name, version, dist: { tarball: `${mirror}/native.tgz` } } },
    });
    return fetchPackage(cache, name, version, {
      PATH: process.env.PATH,
      HOME: instance.home,
      npm_config_registry: mirror,
    });
  });
  const natives = readdirSync(join(target, 'node_modules'), { recursive: true }).filter((file) =>
    file.endsWith('.node'),
  );
  expect(natives).toEqual([expect.stringContaining('darwin-arm64'), expect.stringContaining('darwin-arm64')]);
});
