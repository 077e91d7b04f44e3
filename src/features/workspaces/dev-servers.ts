import type { IncomingMessage } from 'node:http';
import type { Pane } from '../../panes/pane.ts';
import { PANE_VARIABLE } from '../../panes/process-tree.ts';
import { listeningPorts } from '../../platform/ports.ts';
import { processes } from '../../platform/processes.ts';

const LOOPBACK = ['localhost', '127.0.0.1'];
const PROBE_MS = 5000;

export async function portsOf(panes: Pane[]): Promise<{ port: number; pane: string }[]> {
  const owners = new Map<number, string>();
  for (const { pid, session } of processes.all()) {
    const marked = processes.variable(pid, PANE_VARIABLE);
    const owner = panes.find(
      ({ id, hasProcesses, record }) => id === marked || (hasProcesses && record.pid === session),
    );
    if (owner) owners.set(pid, owner.id);
  }
  const listeners = await listeningPorts([...owners.keys()]);
  const byPort = new Map(listeners.map(({ pid, port }) => [port, owners.get(pid)]));
  return [...byPort].flatMap(([port, pane]) => (pane ? { port, pane } : [])).sort((a, b) => a.port - b.port);
}

function allowsFraming({ headers }: IncomingMessage): boolean {
  const ancestors = /frame-ancestors([^;,]*)/i.exec(String(headers['content-security-policy']))?.[1];
  return ancestors === undefined
    ? !/deny|sameorigin/i.test(String(headers['x-frame-options']))
    : ancestors.split(/\s+/).includes('*');
}

/** A page cannot tell that its frame was refused, so the server asks first. It follows no redirect. */
export async function probe(address: string): Promise<'frameable' | 'needs-tab' | 'unreachable'> {
  const url = new URL(address);
  // A frame cannot show the warning about a development certificate.
  if (url.protocol !== 'http:' || !LOOPBACK.includes(url.hostname)) return 'needs-tab';
  const { get } = await import('node:http');
  return new Promise((resolve) => {
    const options = { agent: false, headers: { accept: 'text/html' }, signal: AbortSignal.timeout(PROBE_MS) };
    get(url, options, (response) => {
      resolve(allowsFraming(response) ? 'frameable' : 'needs-tab');
      response.destroy();
      // One that is slow to answer may be compiling its first page.
    }).on('error', ({ name }) => resolve(name === 'AbortError' ? 'frameable' : 'unreachable'));
  });
}
