// Stands in for `hermes`, which cannot be installed: its `serve`, by the documented protocol, and a line-based `--tui`.
// It reads `world.json` in the Hermes home at every call, keeps saved sessions there, and logs calls to `calls`.

import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';

const file = (name) => join(process.env.HOME, '.hermes', name);
const read = (name) => JSON.parse(readFileSync(file(name), 'utf8'));
const world = () => read('world.json');
const saved = (profile) => read('sessions.json').filter((session) => session.profile === profile);
const live = new Map();

const text = { type: 'string' };
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    profile: text,
    host: text,
    port: text,
    resume: text,
    model: text,
    provider: text,
    tui: { type: 'boolean' },
  },
});

/** Each method's known parameters, and its answer. */
const METHODS = {
  'profiles.list': [
    ['include_sessions'],
    ({ include_sessions = true }) => ({
      profiles: world().profiles.map((profile) => ({
        display_name: '',
        description: '',
        is_default: profile.name === 'default',
        ...profile,
        ...(include_sessions && { canonical_session: saved(profile.name)[0] ?? null }),
      })),
    }),
  ],
  'session.list': [
    ['profile', 'title', 'include_hidden', 'limit'],
    ({ profile, title, include_hidden }) => ({
      sessions: world().listsNothing
        ? []
        : saved(profile).filter((session) => session.title === title && (include_hidden || !session.hidden)),
    }),
  ],
  'session.create': [
    ['profile', 'title', 'hidden', 'follow_profile_config'],
    ({ profile, hidden }) => {
      const [session_id, id] = [randomUUID(), `chat_${randomUUID().slice(0, 8)}`];
      live.set(session_id, { id, profile, hidden });
      return { session_id, stored_session_id: id };
    },
  ],
  'session.title': [
    ['session_id', 'title'],
    ({ session_id, title }) => {
      const session = live.get(session_id);
      if (saved(session.profile).some((other) => other.title === title)) throw new Error('Title is already in use');
      writeFileSync(file('sessions.new'), JSON.stringify([...read('sessions.json'), { ...session, title }]));
      renameSync(file('sessions.new'), file('sessions.json'));
      return { title };
    },
  ],
  'session.close': [['session_id'], ({ session_id }) => ({ closed: live.delete(session_id) })],
  'model.options': [['profile', 'refresh'], () => ({ model: '', provider: '', providers: world().providers })],
};

async function answer({ method, params }) {
  appendFileSync(file('calls'), `${JSON.stringify({ method, params })}\n`);
  while (world().holds === method) await sleep(10);
  if (!METHODS[method]) return { error: { code: -32601, message: 'unknown method' } };
  const [known, run] = METHODS[method];
  if (Object.keys(params).some((key) => !known.includes(key))) return { error: { code: 4000, message: 'unknown key' } };
  try {
    if (world().fails === method) throw new Error('the stand-in was told to fail');
    return { result: run(params) };
  } catch ({ message }) {
    return { error: { code: 5000, message } };
  }
}

async function serve() {
  if (existsSync(file('broken'))) throw new Error('The stand-in was told not to start.');
  const { WebSocketServer } = await import('ws');
  const token = process.env.HERMES_DASHBOARD_SESSION_TOKEN ?? randomUUID();
  const server = createServer((_, response) =>
    world().hidesToken
      ? response.writeHead(404).end('{}')
      : response.end(`<script>window.__HERMES_SESSION_TOKEN__="${token}";</script>`),
  );
  new WebSocketServer({ server, path: '/api/ws' }).on('connection', (socket, { url }) => {
    if (new URLSearchParams(url.split('?')[1]).get('token') !== token) return socket.close(4401);
    const send = (message) => socket.send(JSON.stringify({ jsonrpc: '2.0', ...message }));
    send({ method: 'event', params: { type: 'gateway.ready' } });
    socket.on('message', async (frame) => {
      const request = JSON.parse(frame);
      send({ id: request.id, ...(await answer(request)) });
    });
  });
  server.listen(Number(flags.port), '127.0.0.1', () => console.log(`HERMES_BACKEND_READY port=${flags.port}`));
}

async function chat() {
  if (flags.resume && !saved(flags.profile).some(({ id }) => id === flags.resume)) throw new Error('No such session.');
  const title = (mark) => process.stdout.write(`\x1b]2;${mark} Hermes\x07`);
  title('✓');
  console.log(`profile ${flags.profile}, session ${flags.resume}\nprovider ${flags.provider}, model ${flags.model}`);
  for await (const line of createInterface({ input: process.stdin })) {
    if (line === '/quit') process.exit();
    if (line === '/ask') title('⚠');
    console.log(`heard ${line}`);
  }
}

await (positionals[0] === 'serve' ? serve() : chat());
