import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { clis } from './clis/index.ts';
import { isSubagentTask, nextStep, subagentDone } from './markers.ts';
import { TITLE } from './protocols/wire.ts';

/** The latest prompt in a request, and the tool results that follow it. */
function latestTurn({ protocol, injected, wrapper }, body) {
  const entries = protocol.entries(body).filter((entry) => 'result' in entry || !injected?.test(entry.prompt));
  const start = entries.findLastIndex((entry) => 'prompt' in entry);
  const sent = entries[start]?.prompt ?? '';
  return { prompt: wrapper?.exec(sent)?.[1] ?? sent, results: entries.slice(start + 1).map((entry) => entry.result) };
}

function kindOf({ prompt, results }, aside) {
  if (aside) return aside === subagentDone ? 'woken' : 'side';
  if (isSubagentTask(prompt)) return 'subagent';
  return results.length > 0 ? 'tool-result' : 'prompt';
}

/** A model server on loopback. Each CLI calls it under `/<its id>`, which selects the wire protocol and the tool names. */
export async function startModel() {
  const requests = [];
  const scripts = [];
  const held = new Set();
  let releasedEarly = false;

  async function hold(response) {
    if (releasedEarly) {
      releasedEarly = false;
      return;
    }
    await new Promise((resume) => {
      held.add(resume);
      response.on('close', () => held.delete(resume));
    });
  }

  async function answer(request, response) {
    const { pathname } = new URL(request.url, 'http://localhost');
    const cli = clis.find(({ id }) => id === pathname.split('/')[1]);
    if (request.method !== 'POST' || !cli?.protocol.path.test(pathname)) return response.writeHead(404).end();

    const body = await json(request);
    const turn = latestTurn(cli, body);
    // Having no tools is otherwise the sign of a CLI's own request.
    const aside =
      turn.prompt.includes('@@reply') && !body.tool_choice?.function ? undefined : cli.sideReply(body, turn.prompt);
    requests.push({ agent: cli.id, kind: kindOf(turn, aside), ...turn, body, headers: request.headers });

    const script = scripts.find(({ prompt }) => turn.prompt.includes(prompt));
    const scripted = aside
      ? script && { text: aside.text.replace(TITLE, script.title) }
      : script?.steps[turn.results.length];
    const step = scripted ?? aside ?? nextStep({ ...turn, tools: cli.tools, body });
    if (step.failure) {
      const { status, headers, error } = cli.protocol.failures[step.failure]();
      return response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(error));
    }
    const reply = cli.protocol.reply(response, body);
    if (step.text) reply.text(step.text);
    if (step.hold) {
      await hold(response);
      reply.text(step.hold);
    }
    reply.end(step.call);
  }

  // A request the mock cannot answer, such as a marker for a tool that the CLI lacks, shows as an error in the CLI.
  const server = createServer((request, response) =>
    answer(request, response).catch((error) =>
      response.writeHead(400).end(JSON.stringify({ error: { message: `The mock model failed: ${error}` } })),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Every request, in order, as `{ agent, kind, prompt, results, body, headers }`. */
    requests,
    /** Gives a prompt that has no marker its own steps, and its conversation a title. */
    script: ({ prompt, title, steps }) => scripts.push({ prompt, title, steps }),
    /** The user's prompts, in order, without side requests, tool results and subagents. */
    get prompts() {
      return requests.filter(({ kind }) => kind === 'prompt').map(({ prompt }) => prompt);
    },
    /** How many replies are waiting for `release`. */
    get held() {
      return held.size;
    },
    /** Lets every held reply finish or, as a CLI shows that it is working before its request arrives, the next one. */
    release() {
      releasedEarly = held.size === 0;
      for (const resume of held) resume();
      held.clear();
    },
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
