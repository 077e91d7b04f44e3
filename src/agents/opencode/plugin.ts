// Runs inside OpenCode's terminal interface, which alone knows which of its conversations is on the screen.

import type { Reporter } from '../signals/plugin.ts';

interface Failure {
  name: string;
  data?: { message?: string; statusCode?: number };
}

/** The part of OpenCode's events that is used. */
interface Events {
  'session.created': { info: { id: string; parentID?: string } };
  'session.updated': { info: { cost?: number } };
  'session.status': { status: { type: 'busy' | 'idle' } | { type: 'retry'; message: string; next: number } };
  'session.error': { error?: Failure };
  'message.updated': {
    info: { role: string; agent: string; providerID: string; modelID: string; tokens?: { total?: number } };
  };
  'message.part.delta': object;
  'message.part.updated': {
    part:
      | { type: 'text'; text: string; time?: { end?: number } }
      | { type: 'tool'; tool: string; callID: string; state: { status: string; input: unknown } }
      | { type: 'step-start' };
  };
  'todo.updated': { todos: unknown[] };
  'permission.asked': {
    id: string;
    permission: string;
    patterns: string[];
    metadata?: { command?: string; diff?: string };
    tool?: { callID: string };
  };
  'permission.replied': { requestID: string; reply: string };
  'question.asked': { id: string; questions: unknown[] };
  'question.replied': { requestID: string };
  'question.rejected': { requestID: string };
}

type Call = (parameters: object) => Promise<unknown>;

interface Api {
  event: { on(type: string, handler: (event: { properties: never }) => void): void };
  renderer?: { currentFocusedRenderable?: unknown };
  route: { current: { name: string; params?: { sessionID?: string } } };
  lifecycle: { onDispose(dispose: () => void): void };
  client: { permission: { reply: Call }; question: { reply: Call; reject: Call } };
  state: {
    provider: { id: string; models: Record<string, { limit?: { context?: number } }> }[];
    session: {
      get(id: string): { parentID?: string; directory?: string } | undefined;
      status(id: string): { type: string } | undefined;
    };
  };
}

export const plugin = (report: Reporter) => ({
  id: 'paddock',
  async tui(api: Api) {
    const ROUTE_POLL_MS = 200;
    /** A saved conversation loses keys until its prompt box has had the focus this long. Polls stretch while it is busy. */
    const SETTLING_POLLS = 4;
    /** Another version may give no sign of having loaded. */
    const LONGEST_LOADING_MS = 20_000;
    /** A retry that is further off than this is a wait for a quota, and no longer work. */
    const LONGEST_RETRY_MS = 120_000;

    const loadedBy = Date.now() + LONGEST_LOADING_MS;
    const continues = process.argv.some((word) => /^(-[cs]|--continue|--session)(=|$)/.test(word));
    const forks = process.argv.includes('--fork');
    let pollsToLoad = continues ? SETTLING_POLLS : 0;
    let route: string | undefined | null = null;
    let root: string | undefined;
    let turn: { said?: string; failure?: Failure | undefined; cutShort?: boolean } | undefined;
    const parents = new Map<string, string | undefined>();
    const toolInputs = new Map<string, unknown>();
    /** Every conversation's open requests, since the user may come back to one. */
    const requests = new Map<string, { session: string; tell(): void }>();

    function rootOf(id: string): string {
      const parent = parents.get(id) ?? api.state.session.get(id)?.parentID;
      return parent ? rootOf(parent) : id;
    }

    function startTurn(): void {
      if (!turn) report('turn-start', {});
      turn ??= {};
    }

    function open(id: string | undefined): void {
      [root, turn] = [id, undefined];
      report('opened', { id });
      if (id && (api.state.session.status(id)?.type ?? 'idle') !== 'idle') startTurn();
      for (const { session, tell } of requests.values()) if (rootOf(session) === root) tell();
    }

    function followRoute(): void {
      const id = api.route.current.params?.sessionID;
      if (id === route || pollsToLoad > 0) return;
      const isFirst = route === null;
      route = id;
      if (isFirst || (id && rootOf(id)) !== root) open(id && rootOf(id));
    }

    function on<Type extends keyof Events>(
      type: Type,
      whose: 'root' | 'family' | 'any',
      handle: (event: Events[Type] & { sessionID: string }) => void,
    ): void {
      api.event.on(type, ({ properties }) => {
        try {
          followRoute();
          const { sessionID } = properties as { sessionID: string };
          if (whose === 'any' || (whose === 'family' ? rootOf(sessionID) : sessionID) === root) handle(properties);
        } catch {
          // Another version's event must not break the agent.
        }
      });
    }

    function endTurn(): void {
      if (!turn) return;
      const { said, failure, cutShort } = turn;
      turn = undefined;
      toolInputs.clear();
      if (failure && failure.name !== 'MessageAbortedError') {
        const message = [failure.data?.statusCode, failure.data?.message ?? failure.name].filter(Boolean).join(' ');
        report('turn-end', { outcome: 'error', message });
      } else report('turn-end', { outcome: failure || cutShort ? 'interrupted' : 'done', message: said });
    }

    function ask(id: string, session: string, tell: () => void): void {
      requests.set(id, { session, tell });
      if (rootOf(session) === root) tell();
    }

    /** Paddock's reply holds the parameters of the call. */
    const replyTo = (requestID: string, session: string, choose: (parameters: object) => Promise<unknown>) => {
      const directory = api.state.session.get(session)?.directory;
      return (reply: string) =>
        void (async () => choose({ ...JSON.parse(reply), requestID, directory }))().catch(() => {});
    };

    function close(key: string, refused: boolean): void {
      const session = requests.get(key)?.session;
      if (turn && refused && session === root) turn.cutShort = true;
      requests.delete(key);
      report('answered', { key });
    }

    // The first prompt makes a conversation, and is under way before the screen moves to it.
    // A fork is made before that too, but keys would still go to the home screen's box, and be lost with it.
    on('session.created', 'any', ({ info }) => {
      parents.set(info.id, info.parentID);
      if (!root && !info.parentID && !(forks && pollsToLoad > 0)) open(info.id);
    });
    on('session.updated', 'root', ({ info }) => report('facts', { costUsd: info.cost }));
    on('todo.updated', 'root', ({ todos }) => report('facts', { todos }));
    on('message.part.delta', 'family', () => report('progress', {}));
    on('session.error', 'root', ({ error }) => {
      if (turn) turn.failure = error;
    });

    on('session.status', 'any', ({ sessionID, status }) => {
      // An interrupt withdraws a conversation's requests without a word.
      for (const [key, { session }] of requests) if (status.type === 'idle' && session === sessionID) close(key, false);
      if (sessionID !== root) return;
      if (status.type === 'idle') return endTurn();
      if (status.type === 'retry' && status.next > Date.now() + LONGEST_RETRY_MS) {
        turn = undefined;
        return report('turn-end', { outcome: 'error', message: status.message, resetsAt: status.next });
      }
      startTurn();
      // Only an interrupt goes from a retry straight to idle.
      if (turn && status.type === 'retry') turn.cutShort = true;
    });

    on('message.updated', 'root', ({ info: { role, agent, providerID, modelID, tokens } }) => {
      if (role !== 'assistant') return;
      const contextWindow = api.state.provider.find(({ id }) => id === providerID)?.models[modelID]?.limit?.context;
      report('facts', { model: modelID, mode: agent, contextUsed: tokens?.total || undefined, contextWindow });
    });

    on('message.part.updated', 'family', ({ sessionID, part }) => {
      if (part.type === 'tool' && part.state.status === 'running') {
        // Waiting for a subagent is not a tool at work. The subagent's own tools are.
        if (!toolInputs.has(part.callID) && part.tool !== 'task')
          report('tool-start', { id: part.callID, name: part.tool });
        toolInputs.set(part.callID, part.state.input);
      } else if (part.type === 'tool' && toolInputs.delete(part.callID)) report('tool-end', { id: part.callID });
      if (!turn || sessionID !== root) return;
      // The model is answering again, so an earlier refusal, retry or overflow did not end the turn.
      if (part.type === 'step-start') turn = {};
      if (part.type === 'text' && part.time?.end) turn.said = part.text;
    });

    on('permission.asked', 'any', ({ id, sessionID, permission, patterns, metadata, tool }) => {
      const input = tool && toolInputs.get(tool.callID);
      const subjects = permission === 'bash' && metadata?.command ? [] : patterns.filter((pattern) => pattern !== '*');
      const detail = metadata?.command ?? metadata?.diff ?? (input ? JSON.stringify(input, null, 2) : '');
      const request = { key: id, tool: permission, text: [...subjects, detail].join('\n').trim() };
      const reply = replyTo(id, sessionID, (parameters) => api.client.permission.reply(parameters));
      ask(id, sessionID, () => report('permission', request, reply));
    });
    on('question.asked', 'any', ({ id, sessionID, questions }) => {
      const reply = replyTo(id, sessionID, (parameters) =>
        'answers' in parameters ? api.client.question.reply(parameters) : api.client.question.reject(parameters),
      );
      ask(id, sessionID, () => report('question', { key: id, input: { questions } }, reply));
    });
    on('permission.replied', 'any', ({ requestID, reply }) => close(requestID, reply === 'reject'));
    on('question.replied', 'any', ({ requestID }) => close(requestID, false));
    on('question.rejected', 'any', ({ requestID }) => close(requestID, true));

    const timer = setInterval(() => {
      // A fork shows the home screen first.
      const shown = api.route.current.params?.sessionID && api.renderer?.currentFocusedRenderable;
      if (pollsToLoad > 0) pollsToLoad = shown || Date.now() > loadedBy ? pollsToLoad - 1 : SETTLING_POLLS;
      followRoute();
    }, ROUTE_POLL_MS);
    api.lifecycle.onDispose(() => clearInterval(timer));
  },
});
