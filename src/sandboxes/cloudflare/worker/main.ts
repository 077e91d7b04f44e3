// The Worker that a user deploys. It checks the secret, and hands each request to its Durable Object.

import { WORKER_VERSION } from '../requests.ts';
import type { Env } from './runtime.ts';

export { Workspace } from './workspace.ts';

const SHORTEST_SECRET = 32;

/** Digests are compared, so the time that this takes says nothing of the secret. */
const digestOf = async (text: string) =>
  `${new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text)))}`;

export default {
  async fetch(request: Request, { PADDOCK_SECRET, WORKSPACES }: Env): Promise<Response> {
    const secret = PADDOCK_SECRET?.trim() ?? '';
    if (secret.length < SHORTEST_SECRET)
      return new Response(`Give it a PADDOCK_SECRET of ${SHORTEST_SECRET} characters or more.`, { status: 503 });
    if ((await digestOf(request.headers.get('authorization') ?? '')) !== (await digestOf(`Bearer ${secret}`)))
      return new Response('That is not the secret.', { status: 401 });
    const [, part, name] = new URL(request.url).pathname.split('/');
    if (part === 'version') return Response.json({ version: WORKER_VERSION });
    if (part === 'objects' && name) return WORKSPACES.getByName(name).fetch(request);
    return new Response('There is no such request.', { status: 404 });
  },
};
