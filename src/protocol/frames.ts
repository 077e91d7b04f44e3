// A frame is one byte of kind, a 32-bit number, and a body.
// For terminal bytes the number is a view's id. For a message it is the length of its JSON, which bytes may follow.

import { PaddockError } from './errors.ts';

export const FrameKind = { message: 0, output: 1, input: 2, paste: 3 } as const;
export type FrameKind = (typeof FrameKind)[keyof typeof FrameKind];

export interface Frame {
  kind: FrameKind;
  number: number;
  body: Uint8Array;
}

export const FRAME_HEADER = 5;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Writes `frame` into `target`, which the transport allocates so that it can put its own prefix first. */
export function writeFrame({ kind, number, body }: Frame, target: Uint8Array, offset = 0): void {
  target[offset] = kind;
  for (let byte = 0; byte < 4; byte++) target[offset + 1 + byte] = number >>> (8 * byte);
  target.set(body, offset + FRAME_HEADER);
}

export function encodeFrame(frame: Frame): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(FRAME_HEADER + frame.body.length);
  writeFrame(frame, bytes);
  return bytes;
}

export function decodeFrame(bytes: Uint8Array): Frame {
  const kind = bytes[0] ?? 0;
  if (bytes.length < FRAME_HEADER || kind > FrameKind.paste) throw new PaddockError('invalid', 'Malformed frame.');
  let number = 0;
  for (let byte = 4; byte > 0; byte--) number = number * 256 + (bytes[byte] ?? 0);
  return { kind: kind as FrameKind, number, body: bytes.subarray(FRAME_HEADER) };
}

export function messageFrame(message: object, attachment?: Uint8Array): Frame {
  const json = encoder.encode(JSON.stringify(message));
  if (!attachment) return { kind: FrameKind.message, number: json.length, body: json };
  const body = new Uint8Array(json.length + attachment.length);
  body.set(json);
  body.set(attachment, json.length);
  return { kind: FrameKind.message, number: json.length, body };
}

export function readMessage({ number, body }: Frame): { message: unknown; attachment: Uint8Array } {
  return { message: JSON.parse(decoder.decode(body.subarray(0, number))), attachment: body.subarray(number) };
}

/** One end of a transport that carries frames in order. */
export interface Link {
  /** Copies the frame, so the caller may reuse its body. */
  send(frame: Frame): void;
  close(): void;
  /** Bytes that were sent and have not left this process yet. */
  readonly backlog: number;
  /** Counts what has come in, also of a frame that is not whole yet, where the transport tells. */
  readonly bytesRead?: number;
  /** A frame's body is valid only during the call. */
  onFrame: (frame: Frame) => void;
  onClose: () => void;
}
