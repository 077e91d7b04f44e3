import { mkdtempSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FrameKind } from '../protocol/frames.ts';
import { native } from './native.ts';
import { linkTo, SocketLink } from './socket-link.ts';

test('what a client sent just before it left is read, though writing to it has failed meanwhile', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const accepted = [];
  await native.listen(join(folder, 'socket'), (fd) =>
    accepted.push(new SocketLink((onread) => new Socket({ fd, onread }))),
  );
  const client = await linkTo(join(folder, 'socket'));
  await expect.poll(() => accepted).toHaveLength(1);
  const [server] = accepted;
  const heard = [];
  server.onFrame = ({ body }) => heard.push(`${Buffer.from(body)}`);
  server.onClose = () => heard.push('closed');

  const frame = (text) => ({ kind: FrameKind.input, number: 1, body: Buffer.from(text) });
  server.send(frame('unread'));
  client.send(frame('last key'));
  client.close();
  server.send(frame('too late'));
  await expect.poll(() => heard).toEqual(['last key', 'closed']);
});
