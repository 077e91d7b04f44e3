import { type ErrorCode, messageOf, PaddockError } from '../../protocol/errors.ts';
import { type Link, messageFrame } from '../../protocol/frames.ts';
import type { Hello, ServerMessage } from '../../protocol/messages.ts';

/** Neither end can see that the other has stopped reading, so past this much both are cut, and connect again. */
const MOST_UNREAD = 64 * 2 ** 20;

/** Makes a client's link one to another host. That host's frames go to the client, and are never acted on here. */
export async function joinLinks(client: Link, dial: () => Promise<Link>, hello: Hello): Promise<void> {
  let gone = false;
  client.onFrame = () => {};
  client.onClose = () => {
    gone = true;
  };
  try {
    const host = await dial();
    if (gone) return host.close();
    for (const [from, to] of [
      [client, host],
      [host, client],
    ] as const) {
      from.onFrame = (frame) => (to.backlog > MOST_UNREAD ? from.close() : to.send(frame));
      from.onClose = () => to.close();
    }
    host.send(messageFrame({ ...hello, host: undefined, credential: undefined, at: hello.at ?? Date.now() }));
  } catch (error) {
    const code: ErrorCode = error instanceof PaddockError ? error.code : 'disconnected';
    client.send(messageFrame({ type: 'error', id: -1, code, message: messageOf(error) } satisfies ServerMessage));
  }
}
