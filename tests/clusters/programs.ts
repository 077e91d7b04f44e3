// The programs that these tests install for themselves, pinned.

import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const cache = fileURLToPath(new URL('../../.cache', import.meta.url));
const root = join(existsSync(cache) ? realpathSync(cache) : cache, 'clusters');

// Later kubelets are dropping version 1 of cgroups.
export const KUBERNETES = {
  folder: join(root, 'kubernetes'),
  packages: ['kubernetes-server=1.34.3', 'kubernetes-node=1.34.3', 'kubernetes-client=1.34.3', 'etcd'],
};

// The stand-in for Miniflare's egress proxy speaks a protocol that is private to this version.
export const CLOUDFLARE = {
  folder: join(root, 'cloudflare'),
  packages: ['miniflare@5.20261217.1', 'wrangler@4.173.1', `node-linux-${process.arch}@24.24.0`],
};

type Pinned = typeof KUBERNETES;

/** It is written last, and names what was installed. */
export const stampOf = ({ folder }: Pinned) => join(folder, 'installed');

export const isInstalled = (pinned: Pinned) =>
  existsSync(stampOf(pinned)) && readFileSync(stampOf(pinned), 'utf8') === `${pinned.packages}`;
