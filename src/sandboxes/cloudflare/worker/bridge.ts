import { STREAM } from '../../remote/stream-numbers.ts';
import type { Process, WorkerSocket } from './runtime.ts';

declare const WebSocketPair: new () => { 0: WorkerSocket; 1: WorkerSocket };

/** Carries a process's streams over a WebSocket. The runtime answers its pings, and the link bounds what is in flight. */
export function bridge(process: Process): Response {
  const { 0: theirs, 1: socket } = new WebSocketPair();
  const input = process.stdin.getWriter();
  const send = (stream: number, bytes: Uint8Array) => {
    const message = new Uint8Array(bytes.length + 1);
    message[0] = stream;
    message.set(bytes, 1);
    socket.send(message);
  };
  const carry = (from: ReadableStream<Uint8Array>, stream: number) =>
    from.pipeTo(new WritableStream({ write: (bytes) => send(stream, bytes) }));
  const hangUp = () => {
    input.close().catch(() => {});
    socket.close(1000);
  };
  socket.binaryType = 'arraybuffer';
  socket.accept();
  socket.addEventListener('message', ({ data }) => input.write(new Uint8Array(data).subarray(1)).catch(() => {}));
  socket.addEventListener('close', hangUp);
  socket.addEventListener('error', hangUp);
  Promise.all([process.exitCode, carry(process.stdout, STREAM.output), carry(process.stderr, STREAM.errors)])
    .then(([code]) => {
      const outcome = { message: `exit code ${code}`, status: code === 0 ? 'Success' : 'Failure' };
      send(STREAM.outcome, new TextEncoder().encode(JSON.stringify(outcome)));
    })
    .catch(() => {})
    .finally(hangUp);
  return new Response(null, { status: 101, webSocket: theirs } as ResponseInit);
}
