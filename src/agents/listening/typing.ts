import { type Input, InputDecoder } from '../../protocol/input-decoder.ts';
import { NO_DRAFT, typeIntoDraft, UNMEASURED_DRAFT } from '../state/draft.ts';
import { shownAsk } from '../state/showing.ts';
import type { Tracker } from '../tracker.ts';

/** Longer input is taken as one paste, without decoding each key of it. */
const LONGEST_DECODED = 4096;

/** A choice in a dialog may start a turn, which the agent reports within this time. */
const CLOSING_MS = 1000;

const MOUSE_PRESS = /^\x1b\[<[012];\d+;\d+M$/;

/** Focus reports, pointer motion and key releases come without anyone meaning anything by them. */
const isDeliberate = (input: Input) =>
  input.type === 'paste' || input.name !== null || MOUSE_PRESS.test(`${input.bytes}`);

function decode(bytes: Uint8Array): Input[] {
  if (bytes.length <= LONGEST_DECODED) return new InputDecoder().decode(Buffer.from(bytes), { flush: true });
  return [{ type: 'paste', bytes: null }, ...(bytes.at(-1) === 0x0d ? decode(bytes.subarray(-1)) : [])];
}

/** Ends a request of whose closing the agent will give no signal, if these keys close it. */
function closeByKeys(tracker: Tracker, inputs: Input[]): void {
  const { key, closedBy } = shownAsk(tracker.tracked) ?? {};
  if (!inputs.some((input) => input.type !== 'paste' && input.name && closedBy?.includes(input.name))) return;
  const { serial } = tracker.tracked;
  setTimeout(() => {
    if (tracker.tracked.showing?.serial !== serial) return;
    tracker.apply({ type: 'answered', key, source: 'user', at: Date.now() });
    tracker.commit();
  }, CLOSING_MS);
}

/** Follows input to an agent, which may leave a draft in its prompt box or change the request that it shows. */
export function followTyping(tracker: Tracker): void {
  const { followed, pane } = tracker;

  pane.on('typed', (bytes) => {
    const { agent, showing, asks, turn } = tracker.tracked;
    const inputs = agent === null || followed.aside ? [] : decode(bytes).filter(isDeliberate);
    if (inputs.length === 0) return;
    tracker.typedAt = Date.now();
    pane.heard();
    closeByKeys(tracker, inputs);
    const before = followed.draft;
    const untouched = showing?.touched === false || asks.some(({ touched }) => !touched);
    if (untouched) tracker.apply({ type: 'typed', source: 'user', at: Date.now() });
    // While a request shows, keys go to that. Before the first signal they may be for a trust or login screen.
    if (!showing) for (const input of inputs) followed.draft = typeIntoDraft(followed.draft, input, turn.running);
    if (untouched || before.length > 0 !== followed.draft.length > 0) tracker.commit();
  });

  tracker.on('reduced', (before) => {
    const { agent, turn, since } = tracker.tracked;
    const started = turn.number > before.turn.number;
    if (agent === null || since !== before.since || (started && followed.draft.entered)) followed.draft = NO_DRAFT;
    if (!tracker.adapter?.restoresPrompt) return;
    const [was, is] = [before.turn, turn].map(({ cutShort, acted }) => cutShort && !acted);
    if (is && !was && followed.draft.length === 0) followed.draft = { ...UNMEASURED_DRAFT, restored: true };
    // The log can tell of a reply after the report of the interrupt.
    if (was && !is && followed.draft.restored && !started) followed.draft = NO_DRAFT;
  });
}
