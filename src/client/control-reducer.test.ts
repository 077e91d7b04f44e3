import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OBSERVING, reduceControl } from './control-reducer.ts';

/** A client and a server, with messages in flight both ways. Each way keeps its order, as a connection does. */
function world(waits) {
  const server = { holder: null, exited: false };
  const it = { state: OBSERVING, pane: { ...server, online: true, exists: true }, server, wanted: false };
  let [calls, messages] = [[], []];
  const publish = (change) => messages.push({ mirror: { ...Object.assign(server, change) } });

  function dispatch(event) {
    const { state, effects } = reduceControl(it.state, event, { pane: it.pane, waits });
    it.state = state;
    for (const effect of effects) {
      if (effect.take) expect(event).toEqual({ type: 'want', take: true });
      if (effect.type === 'ask') expect([it.wanted, it.pane.online]).toEqual([true, true]);
      if (it.pane.online && ['ask', 'give-up'].includes(effect.type)) calls.push(effect);
    }
    if (state.phase === 'held') expect(it.pane).toMatchObject({ online: true, holder: 'us' });
    if (!it.wanted) expect(state.phase).toBe('observing');
    if (waits && it.wanted) expect(state.phase).not.toBe('observing');
  }

  function see(change) {
    it.pane = { ...it.pane, ...change };
    dispatch({ type: 'mirror-changed' });
  }

  function user(event) {
    it.wanted = event.type === 'want';
    dispatch(event);
  }

  const steps = {
    want: () => user({ type: 'want', take: false }),
    take: () => user({ type: 'want', take: true }),
    release: () => user({ type: 'release' }),
    overdue: () => it.state.open && dispatch({ type: 'overdue', request: it.state.open }),
    anotherTakes: () => publish({ holder: 'another' }),
    anotherLeaves: () => server.holder === 'another' && publish({ holder: null }),
    exit: () => publish({ exited: true }),
    restore: () => publish({ exited: false }),
    serve() {
      const { type, request, take } = calls.shift() ?? {};
      if (type === 'give-up' && server.holder === 'us') publish({ holder: null });
      if (type !== 'ask') return;
      const granted = take || server.holder !== 'another';
      if (granted) publish({ holder: 'us' });
      messages.push({ answer: { type: granted ? 'granted' : 'refused', request } });
    },
    receive() {
      const { mirror, answer } = messages.shift() ?? {};
      if (mirror && it.pane.online) see(mirror);
      if (answer) dispatch(answer);
    },
    disconnect() {
      [calls, messages] = [[], []];
      if (server.holder === 'us') server.holder = null;
      see({ online: false });
    },
    connect() {
      if (it.pane.online) return;
      messages = [];
      see({ ...server, online: true });
    },
  };

  function settle() {
    steps.connect();
    for (let rounds = 0; calls.length + messages.length > 0; rounds++) {
      expect(rounds).toBeLessThan(200);
      steps.serve();
      steps.receive();
    }
    return it;
  }
  return { steps, settle };
}

test('in any order of events, input is on only with control, force is only the user’s, and both sides end agreed', () => {
  const step = fc.constantFrom(...Object.keys(world().steps), 'serve', 'serve', 'receive', 'receive', 'receive');
  fc.assert(
    fc.property(fc.boolean(), fc.array(step, { maxLength: 40, size: 'max' }), (waits, names) => {
      const { steps, settle } = world(waits);
      for (const name of names) steps[name]();
      const { state, server, wanted } = settle();
      expect(['observing', 'held', 'waiting']).toContain(state.phase);
      expect(state.phase === 'held').toBe(server.holder === 'us');
      if (waits && wanted && !server.exited) expect(server.holder).not.toBeNull();
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a free pane that is refused is asked for once, and again only after it has been held', () => {
  const pane = { online: true, exists: true, exited: false, holder: null };
  let state = OBSERVING;
  const asks = (event, change) => {
    const step = reduceControl(state, event, { pane: { ...pane, ...change }, waits: true });
    state = step.state;
    return step.effects.some(({ type }) => type === 'ask');
  };
  expect(asks({ type: 'want', take: false })).toBe(true);
  expect(asks({ type: 'refused', request: 1 })).toBe(false);
  expect(asks({ type: 'mirror-changed' })).toBe(false);
  expect(asks({ type: 'mirror-changed' }, { holder: 'another' })).toBe(false);
  expect(asks({ type: 'mirror-changed' })).toBe(true);
});
