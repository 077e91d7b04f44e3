import type { WebSocket } from 'ws';
import { decodeFrame, encodeFrame, type Frame, type Link } from '../../protocol/frames.ts';

/** A browser that sleeps or loses its network sends no goodbye. One that misses a whole beat is dropped. */
const HEARTBEAT_MS = 20_000;

export function webSocketLink(socket: WebSocket): Link {
  const link: Link = {
    send: (frame) => socket.readyState === socket.OPEN && socket.send(encodeFrame(frame)),
    close: () => socket.terminate(),
    get backlog() {
      return socket.bufferedAmount;
    },
    onFrame: () => {},
    onClose: () => {},
  };
  let answered = true;
  const heartbeat = setInterval(() => {
    if (answered) socket.ping();
    else socket.terminate();
    answered = false;
  }, HEARTBEAT_MS);

  socket.on('pong', () => {
    answered = true;
  });
  socket.on('message', (data: Buffer) => {
    let frame: Frame;
    try {
      frame = decodeFrame(data);
    } catch {
      socket.terminate();
      return;
    }
    link.onFrame(frame);
  });
  // An error is always followed by `close`.
  socket.on('error', () => {});
  socket.on('close', () => {
    clearInterval(heartbeat);
    link.onClose();
  });
  return link;
}
