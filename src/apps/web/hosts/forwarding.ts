import { ON_SERVERS_MACHINE } from '../app/device.ts';
import type { HostSession } from '../app/host-session.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** The address at which this browser finds what a host has at `address`. */
export async function reachable({ host, appWindow }: HostSession, address: string): Promise<string> {
  const url = new URL(address);
  if (host === null || !(LOOPBACK.includes(url.hostname) || url.hostname === location.hostname)) return address;
  if (!ON_SERVERS_MACHINE)
    throw new Error(
      `This device cannot open a port of ${host}: ports are forwarded only to the machine that serves this page.`,
    );
  const wanted = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  const { port } = await appWindow.local.client.api.hosts.forward({ name: host, port: wanted });
  url.port = `${port}`;
  return url.href;
}
