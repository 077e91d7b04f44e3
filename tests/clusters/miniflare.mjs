// Serves the Worker on a Unix socket, from inside a Docker daemon's namespaces: miniflare.mjs FOLDER
// `worker.json` there says what to serve.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';

const folder = process.argv[2];
const { tools, script, secret, config } = JSON.parse(readFileSync(join(folder, 'worker.json'), 'utf8'));
const { Miniflare, convertV4MiniflareOptions } = createRequire(join(tools, 'package.json'))('miniflare');

const [{ name, class_name: className }] = config.durable_objects.bindings;
const images = Object.keys(config.containers[0].images).map((name) => ({ name, image: 'test/sandbox:1' }));
const localDocker = { socketPath: `unix://${folder}/docker.sock`, containerEgressInterceptorImage: 'test/egress:1' };
const miniflare = new Miniflare(
  convertV4MiniflareOptions({
    cf: false,
    modules: true,
    script,
    compatibilityDate: config.compatibility_date,
    bindings: { PADDOCK_SECRET: secret },
    containerEngine: { localDocker },
    durableObjects: { [name]: { className, useSQLite: true, container: { images } } },
  }),
);
const { port } = await miniflare.ready;
createServer((client) =>
  pipeline(client, connect({ host: '127.0.0.1', port, noDelay: true }), client, () => {}),
).listen(join(folder, 'worker.sock'));
