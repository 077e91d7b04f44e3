import { watchClock } from '../platform/clock.ts';
import type { Settings } from '../platform/config/settings.ts';
import type { Feed } from '../protocol/feed.ts';
import { age } from '../protocol/text.ts';

/** Gives what looks for the changes that no event tells of. It is called when a client connects, so that nothing polls. */
export function createUpkeep(settings: Settings, feed: Feed): () => void {
  const clockJump = watchClock();
  return () => {
    settings.refresh();
    const jump = clockJump();
    if (!jump) return;
    const by = `${jump < 0 ? 'back' : 'forward'} by ${age(new Date(0).toISOString(), Math.abs(jump))}`;
    feed.notify(
      'clock',
      `This machine's clock was set ${by}. Panes are not affected, but ages and times may look wrong.`,
    );
  };
}
