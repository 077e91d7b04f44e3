import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLOSED } from '../../platform/native-interface.ts';
import { StreamTerminal } from './stream-terminal.ts';

test('all that is typed comes back in order, whatever the size of each read, before the end does', async () => {
  const pieces = fc.array(fc.integer({ min: 1, max: 40_000 }), { maxLength: 6 });
  const echoes = fc.asyncProperty(pieces, fc.integer({ min: 500, max: 70_000 }), async (sizes, room) => {
    const [echo, read] = [new PassThrough(), []];
    const terminal = new StreamTerminal({ input: echo, output: echo, copyTo: (_, bytes) => read.push(bytes) });
    const closed = new Promise((resolve) => {
      terminal.onReadable = () => terminal.read(0, room) === CLOSED && resolve();
    });
    const typed = sizes.map((size, index) => Buffer.alloc(size, index));
    for (const bytes of typed) terminal.write(bytes);
    await terminal.drained();
    echo.end();
    await closed;
    expect(Buffer.concat(read).equals(Buffer.concat(typed))).toBe(true);
    expect(read.every(({ length }) => length <= room)).toBe(true);
  });
  await fc.assert(echoes, { numRuns: 40 });
});
