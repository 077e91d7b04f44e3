import { Check, CircleAlert, CircleX } from 'lucide-react';
import { useHost, useWaiting, useWorkbench } from '../app/context.ts';
import { toneOfItem } from '../pane/status.ts';

const BADGES = [
  { tone: 'attention', Icon: CircleAlert, word: 'waiting' },
  { tone: 'failure', Icon: CircleX, word: 'failed' },
  { tone: 'success', Icon: Check, word: 'done' },
];

/** Counts a workspace's part of the inbox. */
export function Badges({ workspace }: { workspace: string }) {
  const own = useWorkbench();
  const panes = useHost(({ state }) => state.panes);
  const tones: string[] = useWaiting()
    .filter(({ pane, workbench }) => workbench === own && pane && panes[pane]?.workspace === workspace)
    .map(toneOfItem);
  return BADGES.map(({ tone, Icon, word }) => {
    const count = tones.filter((known) => known === tone).length;
    return (
      count > 0 && (
        <span key={tone} className="count" data-tone={tone} title={`${count} ${word}`}>
          <Icon />
          {count}
          <span className="unseen"> {word}</span>
        </span>
      )
    );
  });
}
