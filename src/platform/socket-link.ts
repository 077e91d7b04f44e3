import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { connect, type OnReadOpts, type Socket } from 'node:net';
import { hasCode, PaddockError } from '../protocol/errors.ts';
import type { Frame, Link } from '../protocol/frames.ts';
import { FrameReader, prefixedFrame } from '../protocol/stream-frames.ts';
import { OVER_NAMED_PIPES, withSocketAddress } from './unix-socket.ts';

const incoming = Buffer.allocUnsafe(64 * 1024);

/** Node has no public way to a socket's descriptor. */
export const descriptorOf = (socket: Socket): number => (socket as unknown as { _handle: { fd: number } })._handle.fd;

/**
 * Frames over a Unix socket or a named pipe. A peer that breaks the framing is cut off.
 * It reads and writes past Node's streams where it can, since those would be half of the time that an echo takes.
 */
export class SocketLink implements Link {
  onFrame: (frame: Frame) => void = () => {};
  onClose: () => void = () => {};
  readonly socket: Socket;

  constructor(open: (onread: OnReadOpts) => Socket, maxFrame = Number.POSITIVE_INFINITY) {
    const reader = new FrameReader(maxFrame, (frame) => this.onFrame(frame));
    const callback = (length: number) => {
      try {
        reader.push(incoming.subarray(0, length));
      } catch (error) {
        this.close();
        if (!(error instanceof PaddockError)) throw error;
      }
      return true;
    };
    // An error is always followed by `close`.
    this.socket = open({ buffer: incoming, callback })
      .on('error', () => {})
      .on('close', () => this.onClose());
  }

  get backlog(): number {
    return this.socket.writableLength;
  }

  get bytesRead(): number {
    return this.socket.bytesRead;
  }

  send(frame: Frame): void {
    const { socket } = this;
    if (!socket.writable) return;
    const bytes = prefixedFrame(frame);
    let written = 0;
    try {
      if (!OVER_NAMED_PIPES && socket.writableLength === 0) written = writeSync(descriptorOf(socket), bytes);
    } catch (error) {
      // The other end has gone. The stream would close at once, and drop what that end sent before it went.
      if (hasCode(error, 'EPIPE', 'ECONNRESET')) return;
      // Otherwise it is full or broken, and the stream deals with both.
    }
    if (written < bytes.length) socket.write(bytes.subarray(written));
  }

  close(): void {
    this.socket.destroy();
  }
}

/** It fails as `connect` does, if nothing listens there. */
export async function linkTo(socket: string, maxFrame?: number): Promise<SocketLink> {
  const link = new SocketLink((onread) => withSocketAddress(socket, (path) => connect({ path, onread })), maxFrame);
  await once(link.socket, 'connect');
  return link;
}
