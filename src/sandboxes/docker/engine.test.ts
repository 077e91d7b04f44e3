import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { cut, cuts } from '../../../tests/rig/pieces.ts';
import { callEngine, framesOf } from './engine.ts';

test("a container's two streams come apart whole, however their frames are cut", async () => {
  const frames = fc.array(fc.record({ stream: fc.constantFrom(1, 2), bytes: fc.uint8Array() }));
  const joined = (pieces, wanted) =>
    Buffer.concat(pieces.filter(({ stream }) => stream === wanted).map(({ bytes }) => bytes));
  await fc.assert(
    fc.asyncProperty(frames, cuts, async (sent, places) => {
      const wire = Buffer.concat(
        sent.flatMap(({ stream, bytes }) => [Buffer.of(stream, 0, 0, 0, 0, 0, 0, bytes.length), bytes]),
      );
      const received = [];
      for await (const piece of framesOf(cut(wire, places))) received.push(piece);
      for (const stream of [1, 2]) expect(joined(received, stream)).toEqual(joined(sent, stream));
    }),
  );
});

test('an engine is asked in the version that it names', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-'));
  const engine = createServer(({ url }, response) =>
    response.writeHead(200, { 'Api-Version': '1.52' }).end(JSON.stringify({ url })),
  );
  await once(engine.listen(join(folder, 'socket')), 'listening');
  onTestFinished(() => {
    engine.close();
    rmSync(folder, { recursive: true });
  });
  expect(await callEngine(join(folder, 'socket'), 'GET', '/info')).toEqual({ url: '/v1.52/info' });
});
