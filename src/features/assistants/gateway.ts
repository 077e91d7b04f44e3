import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import * as z from 'zod';

const CONNECT_MS = 10_000;

/** A profile's store may wait 20 s for its lock. */
const CALL_MS = 30_000;

/** Hermes's events and its own requests have a `method`, and the ids of the latter are not ours. */
const reply = z.object({
  id: z.number(),
  method: z.undefined().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).nullish(),
});
type Reply = z.output<typeof reply>;

/** A frame holds one JSON message a line. */
export const repliesIn = (frame: string): Reply[] =>
  frame.split('\n').flatMap((line) => {
    try {
      return reply.parse(JSON.parse(line));
    } catch {
      return [];
    }
  });

/** A service that someone else started tells its token only in its front page. */
async function publishedToken(port: number): Promise<string> {
  const request = get({ host: '127.0.0.1', port, agent: false, signal: AbortSignal.timeout(CONNECT_MS) });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const token = /__HERMES_SESSION_TOKEN__\s*=\s*"([^"]+)"/.exec(await text(response))?.[1];
  if (token) return token;
  throw new Error('it gives no session token, so it is an older Hermes, one that needs a login, or another program');
}

/** One JSON-RPC connection to `hermes serve`. */
export class Gateway {
  /** Settles when the connection has ended, whoever ended it. */
  readonly closed: Promise<void>;
  readonly #waiting = new Map<number, (reply: Omit<Reply, 'id'>) => void>();
  #calls = 0;

  static async connect(port: number, token?: string): Promise<Gateway> {
    const query = new URLSearchParams({ token: token ?? (await publishedToken(port)) });
    const socket = new WebSocket(`ws://127.0.0.1:${port}/api/ws?${query}`, { handshakeTimeout: CONNECT_MS });
    const gateway = new Gateway(socket);
    await once(socket, 'open');
    return gateway;
  }

  private constructor(private readonly socket: WebSocket) {
    // An error is followed by `close`.
    socket.on('error', () => {});
    socket.on('message', (frame) => {
      for (const reply of repliesIn(String(frame))) this.#waiting.get(reply.id)?.(reply);
    });
    this.closed = new Promise((resolve) =>
      socket.on('close', (code) => {
        for (const answer of this.#waiting.values()) answer({ error: { message: `the connection closed (${code})` } });
        resolve();
      }),
    );
  }

  async call<T>(method: string, params: object, result: z.ZodType<T>, timeoutMs = CALL_MS): Promise<T> {
    const id = ++this.#calls;
    let timer: NodeJS.Timeout | undefined;
    const answer = await new Promise<Omit<Reply, 'id'>>((resolve) => {
      this.#waiting.set(id, resolve);
      timer = setTimeout(() => resolve({ error: { message: `no answer in ${timeoutMs / 1000} s` } }), timeoutMs);
      this.socket.send(JSON.stringify({ jsonrpc: '2.0', id, method, params }), (error) => error && resolve({ error }));
    });
    clearTimeout(timer);
    this.#waiting.delete(id);
    if (answer.error) throw new Error(`${method} failed: ${answer.error.message}`);
    const parsed = result.safeParse(answer.result);
    if (!parsed.success) throw new Error(`${method} gave an answer that Paddock cannot read`);
    return parsed.data;
  }

  close(): void {
    this.socket.terminate();
  }
}
