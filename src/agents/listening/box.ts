import { aroundCursor } from '../../terminal/around-cursor.ts';
import type { Engine } from '../../terminal/engine.ts';
import { type BoxContent, type PromptBox, readBox } from '../prompt-box.ts';
import type { Tracker } from '../tracker.ts';

function boxOn(engine: Engine, box: PromptBox): BoxContent | null {
  const whole = aroundCursor(engine);
  const edge = box.edge?.exec(whole.after)?.[0];
  return readBox(box, edge ? aroundCursor(engine, edge.length) : whole);
}

/**
 * What an agent's prompt box holds now. It is `hidden` if something else has the cursor. It is `unknown` if this agent
 * has never drawn one as its adapter describes, which another version or a theme may not.
 */
export function lookAtBox({ adapter, followed, pane }: Tracker): BoxContent | 'hidden' | 'unknown' {
  const box = adapter?.promptBox;
  const content = box && pane.peek((engine) => boxOn(engine, box));
  if (content) followed.hasDrawnBox = true;
  return content ?? (followed.hasDrawnBox ? 'hidden' : 'unknown');
}

/** Looks for the box before any key can open a menu, and as each state begins, until it has been seen once. */
export function followBox(tracker: Tracker): void {
  const { pane, followed } = tracker;
  let lookedInState = 0;
  const look = () => !pane.closed && !followed.hasDrawnBox && tracker.verdict && lookAtBox(tracker);
  // The screen cannot be read while it is being written, which is when the tracker speaks.
  pane.on('typed', () => !followed.hasDrawnBox && tracker.verdict && setImmediate(look));
  tracker.on('changed', () => {
    if (followed.hasDrawnBox || lookedInState === followed.state.since) return;
    lookedInState = followed.state.since;
    setImmediate(look);
  });
}
