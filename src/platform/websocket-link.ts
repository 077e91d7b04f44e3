import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';
import { decodeFrame, encodeFrame, type Frame, type Link } from '../protocol/frames.ts';
import { HEARTBEAT_MS } from '../protocol/messages.ts';
import { hurried } from './hurry.ts';

/** A peer that sleeps or loses its network sends no goodbye. One that is silent for a whole beat is dropped. */
export function webSocketLink(socket: WebSocket, carrier: Pick<Socket, 'bytesRead'>): Link {
  const link: Link = {
    send: (frame) => socket.readyState === socket.OPEN && socket.send(encodeFrame(frame)),
    close: () => socket.terminate(),
    get backlog() {
      return socket.bufferedAmount;
    },
    get bytesRead() {
      return carrier.bytesRead;
    },
    onFrame: () => {},
    onClose: () => {},
  };
  let readAtLastBeat = -1;
  const heartbeat = setInterval(
    () => {
      if (carrier.bytesRead === readAtLastBeat) socket.terminate();
      else socket.ping();
      readAtLastBeat = carrier.bytesRead;
    },
    hurried('heartbeat', HEARTBEAT_MS),
  );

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
