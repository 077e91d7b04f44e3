import { freePort } from './sshd.ts';
import { createCertificate } from './tls.ts';

/** Serves an instance on loopback, with TLS. `start` serves it again at the same address, after `serve --off`. */
export async function serve(instance) {
  const { cert, key } = createCertificate(instance.root);
  const port = `${await freePort()}`;
  const start = () => instance.ok('serve', '--cert', cert, '--key', key, '--listen', '127.0.0.1', '--port', port);
  await start();
  return { cert, start, link: async (...flags) => (await instance.json('pair', ...flags)).url };
}

/** Makes `far` a host of `instance`, by that name. */
export async function addServed(instance, far) {
  const served = await serve(far);
  await instance.ok('host', 'add', 'far', '--url', await served.link(), '--ca', served.cert);
  return served;
}
