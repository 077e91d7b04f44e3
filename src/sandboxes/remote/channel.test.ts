import { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setImmediate as tick } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Channel } from './channel.ts';
import { encodeFrame } from './frames.ts';
import { Streams } from './streams.ts';

/** A connection between two channels, whose bytes move only when they are told to. */
function connect(channels) {
  const held = [Buffer.alloc(0), Buffer.alloc(0)];
  const ends = [0, 1].map(
    (side) =>
      new Duplex({
        read() {},
        write(chunk, _, done) {
          held[side] = Buffer.concat([held[side], chunk]);
          done();
        },
      }),
  );
  for (const side of [0, 1]) void channels[side].attach(ends[side]);
  async function move(side, count) {
    const bytes = held[side].subarray(0, count);
    held[side] = held[side].subarray(count);
    if (bytes.length > 0) ends[1 - side].push(bytes);
    await tick();
  }
  return {
    move,
    drop: () => ends.map((end) => end.destroy()),
    async settle() {
      do for (const side of [0, 1]) await move(side, Infinity);
      while (held.some(({ length }) => length > 0));
    },
  };
}

function heardBy(channel) {
  const heard = { output: [], input: [] };
  channel.on('message', ({ type }, body) => heard[type].push(Number(`${body}`)));
  return heard;
}

const side = fc.constantFrom(0, 1);
const step = fc.oneof(
  fc.record({ does: fc.constantFrom('send', 'type'), side }),
  { arbitrary: fc.record({ does: fc.constant('move'), side, count: fc.integer({ min: 1, max: 200 }) }), weight: 2 },
  fc.record({ does: fc.constant('drop') }),
);

test('wherever a connection drops, messages arrive once and in order, and keys never on a later connection', () =>
  fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 60, size: 'max' }), async (steps) => {
      const channels = [new Channel(), new Channel()];
      const heard = channels.map(heardBy);
      const sent = [[], []];
      let [line, droppedAt] = [connect(channels), -1];
      for (const channel of channels)
        channel.on(
          'message',
          ({ type }, body) => type === 'input' && Number(`${body}`) < droppedAt && sent.push('late'),
        );
      for (const [number, { does, side, count }] of steps.entries()) {
        if (does === 'send') {
          sent[side].push(number);
          channels[side].send({ type: 'output' }, Buffer.from(`${number}`));
        } else if (does === 'type') channels[side].sendOnce({ type: 'input' }, Buffer.from(`${number}`));
        else if (does === 'move') await line.move(side, count);
        else [line, droppedAt] = [connect(channels), number];
      }
      await line.settle();
      line.drop();
      expect([heard[1].output, heard[0].output]).toEqual(sent);
      for (const { input } of heard) expect(input).toEqual([...new Set(input)]);
    }),
  ));

test('a new link gets what the last one had not acknowledged, less the oldest output that was shed', async () => {
  const [first, second, resident] = [new Channel(), new Channel(), new Channel()];
  const [before, after, answered] = [first, second, resident].map(heardBy);
  const line = connect([first, resident]);
  resident.send({ type: 'output' }, Buffer.from('1'));
  first.send({ type: 'output' }, Buffer.from('8'));
  await line.settle();
  resident.send({ type: 'output' }, Buffer.from('2'));
  line.drop();
  await tick();
  resident.send({ type: 'output' }, Buffer.from('3'));
  resident.send({ type: 'input' }, Buffer.from('4'));
  resident.send({ type: 'output' }, Buffer.from('5'));
  resident.shed('output', resident.backlog - 1);
  second.send({ type: 'output' }, Buffer.from('9'));
  const next = connect([second, resident]);
  await next.settle();
  next.drop();
  expect([before.output, after, answered.output]).toEqual([[1], { output: [2, 5], input: [4] }, [8, 9]]);
});

test('a stream that nobody reads holds up only itself, and loses nothing', async () => {
  const channels = [new Channel(), new Channel()];
  const accepted = [];
  const near = new Streams(channels[0], 1, () => {});
  new Streams(channels[1], -1, (stream) => accepted.push(stream));
  const line = connect(channels);
  const [slow, quick] = [near.open({ to: 'proxy' }), near.open({ to: 'proxy' })];
  const pieces = Array.from({ length: 48 }, (_, index) => Buffer.alloc(65_536, index));
  for (const piece of pieces) slow.write(piece);
  slow.end();
  quick.end('quick');
  await line.settle();
  expect(`${await buffer(accepted[1])}`).toBe('quick');
  expect(accepted[0].readableLength).toBeLessThan(2 ** 20);
  const whole = buffer(accepted[0]);
  while (!accepted[0].readableEnded) await line.settle();
  line.drop();
  expect((await whole).equals(Buffer.concat(pieces))).toBe(true);
});

test.each([
  ['too long', Buffer.from([0, 0, 0, 2, 255, 0, 0, 0]), /over the limit/],
  ['no JSON', Buffer.from([0, 0, 0, 1, 0, 0, 0, 0, 63]), /JSON/],
  ['empty', encodeFrame({}), /type/],
])('a frame that is %s ends the connection with an error', async (_, frame, error) => {
  const [channel, connection] = [new Channel(), new Duplex({ read() {}, write: (_, __, done) => done() })];
  heardBy(channel);
  connection.push(frame);
  await expect(channel.attach(connection)).rejects.toThrow(error);
  expect(connection.destroyed).toBe(true);
});
