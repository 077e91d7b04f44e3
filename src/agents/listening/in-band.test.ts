import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Journal } from '../../panes/journal.ts';
import { Pane } from '../../panes/pane.ts';
import { Tracker } from '../tracker.ts';
import { Listener } from './listener.ts';

const report = (state) => `\x1b]7501;state=${state}:app=script\x07`;

/** Gives a working pane each of `reads` as one read of output, and tells what was stored and published for them. */
function follow(...reads) {
  const journal = new Journal(null, { cols: 80, rows: 24 }, () => {});
  const record = { exitCode: null, scheme: 'dark', job: 'command', command: ['script'] };
  const pane = new Pane({ record, journal, pty: null, endingFile: '', folder: null });
  const [stored, published] = [[], []];
  const save = (followed) =>
    followed && stored.push({ state: followed.state.name, actedOn: journal.outputBuffer.fresh.length === 0 });
  const tracker = new Tracker(pane, { load() {}, save }, () => ({ stall_seconds: 0, agents: {} }));
  new Listener(tracker);
  pane.screen.inject(report('working'));
  stored.length = 0;
  tracker.on('changed', () => published.push(pane.activity.state));
  for (const read of reads) pane.screen.inject(read);
  pane.close();
  return { stored, published, state: tracker.followed.state.name };
}

test('the reports of one read are stored once, before it counts as acted on, and give the state that they do apart', () => {
  const states = fc.constantFrom('idle', 'working', 'blocked', 'done', 'error', 'done:id=child', 'nonsense');
  fc.assert(
    fc.property(fc.array(states.map(report), { maxLength: 40 }), (reports) => {
      const all = [...reports, report('blocked:kind=question'), report('nonsense')];
      const { stored, published, state } = follow(all.join(''));
      expect(stored).toEqual([{ state: follow(...all).state, actedOn: false }]);
      expect([state, published.at(-1)]).toEqual([stored[0].state, 'blocked']);
      expect(published.length).toBeLessThanOrEqual(2);
    }),
    { numRuns: 30 },
  );
});

test('how a turn ended is published, though the next one begins in the same read', () => {
  expect(follow(['blocked', 'working', 'done'].map(report).join('')).published).toEqual(['done']);
  expect(follow(['error', 'working', 'done', 'working'].map(report).join('')).published).toEqual(['failed', 'working']);
});
