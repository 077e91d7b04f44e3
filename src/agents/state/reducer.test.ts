import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reduce } from './reducer.ts';
import { untracked } from './reducer-state.ts';
import { shownAsk } from './showing.ts';
import { judge } from './verdict.ts';

const STALL_MS = 300_000;
const STARTED = { type: 'started', agent: 'some', anchored: true, source: 'process', at: 0 };

const hook = (type, fields = {}) => ({ type, source: 'hook', ...fields });
const status = (state, fields = {}) => ({
  type: 'status',
  source: 'in-band',
  report: { state, id: '', kind: null, app: null, message: null, ...fields },
});
const title = (phase) => ({ type: 'phase', source: 'title', phase });
const ask = (key, fields = {}, more = {}) =>
  hook('ask', { from: key, ask: { key, kind: 'permission', text: key, ...more }, ...fields });
const proposal = hook('proposal', { ask: { key: 'plan', kind: 'permission', text: 'Do it', closedBy: ['Escape'] } });
const timed = (events) => events.map((event, index) => ({ at: 1000 + index, ...event }));

const after = (events) => [STARTED, ...timed(events)].reduce(reduce, untracked());
function label(tracked, now = 10_000) {
  const { state, reason } = judge(tracked, now, STALL_MS);
  return reason ? `${state} (${reason})` : state;
}

test.each([
  ['nothing', [], 'unknown'],
  ['a turn', [status('idle'), status('working'), status('done')], 'done'],
  [
    'a turn that was seen',
    [status('working'), status('done'), { type: 'seen', source: 'user' }, status('done')],
    'idle',
  ],
  ['an interrupt', [status('working'), status('idle')], 'idle (interrupted)'],
  ['a trust dialog that was answered', [status('blocked', { kind: 'permission' }), status('idle')], 'idle'],
  ['clearing, told early', [status('working'), hook('ready'), status('idle')], 'idle'],
  ['clearing, told late', [status('working'), status('idle'), hook('ready')], 'idle'],
  ['a subagent that outlasts its root', [status('working'), status('working', { id: 'a' }), status('done')], 'working'],
  ["a subagent's request", [status('working'), status('blocked', { id: 'a', kind: 'question' })], 'blocked (question)'],
  [
    'an error that a hook explains',
    [status('working'), status('error'), hook('turn-end', { outcome: 'quota' })],
    'failed (quota)',
  ],
  [
    'a hook that calls an error done',
    [hook('turn-start'), hook('turn-end', { outcome: 'error' }), hook('turn-end', { outcome: 'done' })],
    'failed (error)',
  ],
  ['a title with no word of the outcome', [title('working'), title('ready')], 'idle'],
  ['a title, and then the log', [title('working'), title('ready'), hook('turn-end', { outcome: 'done' })], 'done'],
  [
    'a shell that outlasts its turn',
    [status('working'), status('working', { id: 'a', background: true }), status('done')],
    'done',
  ],
  ['a plan in a turn that goes on', [status('working'), proposal], 'working'],
  ['a plan in a turn that is interrupted', [status('working'), proposal, status('idle')], 'idle (interrupted)'],
  [
    'a plan that a prompt overtakes',
    [status('working'), proposal, hook('proposal', { ask: null }), status('done')],
    'done',
  ],
  [
    'a plan that is dismissed',
    [status('working'), proposal, status('done'), status('idle'), hook('answered', { key: 'plan' })],
    'idle (interrupted)',
  ],
  [
    'a plan that is carried out',
    [status('working'), proposal, status('done'), status('working'), status('done')],
    'done',
  ],
  ['a report of leaving', [status('working'), status('clear')], 'unknown'],
])('after %s', (_, events, expected) => {
  expect(label(after(events))).toBe(expected);
});

test('a stall is judged by progress: repeats are none, and a running tool is no stall', () => {
  const late = 1000 + STALL_MS + 10;
  const spinner = { ...status('working'), at: late - 1 };
  expect(label(after([status('working'), spinner]), late)).toBe('stalled');
  expect(label(after([status('working'), hook('progress', { at: late - 1 })]), late)).toBe('working');
  expect(label(after([status('working'), hook('tool-start', { id: '1', name: 'build' })]), 100 * late)).toBe('working');
});

test('a request is identified only beyond doubt, and the next one has another number', () => {
  const blocked = status('blocked', { kind: 'permission' });
  const shown = (events) => shownAsk(after(events))?.key ?? null;
  expect(shown([status('working'), ask('a'), blocked])).toBe('a');
  expect(shown([status('working'), blocked, ask('a')])).toBe('a');
  expect(shown([status('working'), ask('a'), ask('b'), blocked])).toBe(null);
  expect(
    shown([
      ask('old', {}, { cue: 'rm x' }),
      ask('new', {}, { cue: 'ls -l -a' }),
      status('blocked', { message: 'ls -l…' }),
    ]),
  ).toBe('new');

  const first = [status('working'), ask('a'), blocked];
  const second = after([...first, ask('b'), status('working'), blocked]);
  expect([shownAsk(second).key, second.showing.serial]).toEqual(['b', after(first).showing.serial + 1]);
});

test('a plan blocks once its turn is done, wherever the log and the hooks fall among the reports', () => {
  const reports = [status('idle'), status('working'), status('done')];
  fc.assert(
    fc.property(fc.nat(3), fc.nat(4), fc.boolean(), (logged, stopped, keyPressed) => {
      const events = reports
        .toSpliced(logged, 0, proposal)
        .toSpliced(stopped, 0, hook('turn-end', { outcome: 'done' }));
      const tracked = after(keyPressed ? [...events, status('idle')] : events);
      expect([label(tracked), shownAsk(tracked)?.text]).toEqual(['blocked (permission)', 'Do it']);
    }),
  );
});

test("a tool call is never taken for the request while a trust dialog covers it, or a plan for a tool's", () => {
  expect(shownAsk(after([title('untrusted'), ask('a', {}, { tentative: true }), ask('b')]))).toBe(null);
  expect(shownAsk(after([status('working'), proposal, status('blocked', { kind: 'permission' })]))).toBe(null);
});

test('the plan counts the steps of the current list', () => {
  const step = (id, status) => hook('step', { id: `${id}`, status });
  fc.assert(
    fc.property(fc.array(fc.constantFrom('open', 'done', 'removed'), { minLength: 1 }), (fates) => {
      const earlierList = [step('old', 'added'), step('old', 'done')];
      const events = [...fates.map((_, id) => step(id, 'added')), ...fates.map((fate, id) => step(id, fate))];
      const [done, open] = ['done', 'open'].map((wanted) => fates.filter((fate) => fate === wanted).length);
      expect(after([...earlierList, ...events]).facts.plan).toEqual(done + open ? { done, total: done + open } : null);
    }),
  );
});

const outcome = fc.constantFrom('done', 'interrupted', 'error', 'quota');
const LABELS = { done: 'done', interrupted: 'idle (interrupted)', error: 'failed (error)', quota: 'failed (quota)' };

/** The hooks of some turns, the last of which may be unfinished. */
const conversation = fc
  .tuple(fc.array(outcome, { minLength: 1, maxLength: 4 }), fc.boolean())
  .map(([outcomes, open]) => {
    const events = outcomes.flatMap((ending, index) => {
      const turn = `turn-${index}`;
      return [
        hook('turn-start', { turn }),
        hook('tool-start', { turn, id: turn, name: 'tool' }),
        hook('tool-end', { turn, id: turn }),
        hook('turn-end', { turn, outcome: ending }),
      ];
    });
    return { events: timed(open ? events.slice(0, -1) : events), expected: open ? 'working' : LABELS[outcomes.at(-1)] };
  });

/** The same events with some repeated, in any order. */
const disordered = (events) =>
  fc.subarray(events).chain((repeats) => {
    const all = [...events, ...repeats];
    return fc.shuffledSubarray(all, { minLength: all.length });
  });

test('hooks that name their turn give the same state when shuffled, repeated and delayed', () => {
  const cases = conversation.chain(({ events, expected }) => fc.tuple(disordered(events), fc.constant(expected)));
  fc.assert(
    fc.property(cases, ([events, expected]) => {
      expect(label(after(events))).toBe(expected);
    }),
    { numRuns: 1000 },
  );
});

const anySignal = fc.oneof(
  fc.constantFrom(
    hook('turn-start'),
    hook('ready'),
    hook('progress'),
    hook('tool-end'),
    hook('tool-start', { id: 'x', name: 'x' }),
  ),
  outcome.map((ending) => hook('turn-end', { outcome: ending })),
);

test("a subagent's and a nested agent's events never change the state", () => {
  const stranger = fc.tuple(anySignal, fc.constantFrom({ subagent: true }, { conversation: 'nested' }), fc.nat());
  fc.assert(
    fc.property(conversation, fc.array(stranger), ({ events }, strangers) => {
      const root = [hook('conversation', { id: 'root', at: 1 }), ...events];
      const mixed = [...root];
      for (const [event, whose, place] of strangers)
        mixed.splice(1 + (place % mixed.length), 0, { ...event, ...whose });
      expect(label(after(mixed))).toBe(label(after(root)));
    }),
  );
  expect(label(after([hook('turn-start'), ask('a', { subagent: true, turn: 'its own' })]))).toBe(
    'blocked (permission)',
  );
  const nested = after([
    hook('conversation', { id: 'root' }),
    hook('turn-start'),
    hook('conversation', { id: 'nested' }),
  ]);
  expect(nested.conversation.id).toBe('root');
});

test('in-band reports decide the state whatever hooks say around them, and no request number comes twice', () => {
  const report = fc.constantFrom('idle', 'working', 'blocked', 'done', 'error').map((state) => status(state));
  fc.assert(
    fc.property(
      report,
      fc.array(fc.oneof(report, anySignal, fc.constantFrom(ask('a'), ask('b'), hook('answered')))),
      (first, rest) => {
        let tracked = after([first]);
        let last = first.report.state;
        const closed = new Set();
        for (const event of timed(rest)) {
          const before = tracked.showing?.serial;
          tracked = reduce(tracked, event);
          last = event.report?.state ?? last;
          expect(judge(tracked, 2000, STALL_MS).state).toBe(last === 'error' ? 'failed' : last);
          if (before && before !== tracked.showing?.serial) closed.add(before);
          expect(closed).not.toContain(tracked.showing?.serial);
        }
        expect(JSON.parse(JSON.stringify(tracked))).toEqual(tracked);
      },
    ),
  );
});
