import { memo } from 'react';
import { briefLabel } from '../../../client/names.ts';
import { isRequest } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { useHostSession, useInboxItem, useTask } from '../app/context.ts';
import { useStale } from '../hosts/state.ts';
import { Card } from '../inbox/Card.tsx';
import { PromptBox } from '../inbox/PromptBox.tsx';
import { Queue, QuotaOffer } from '../inbox/Queue.tsx';
import { openPaneMenu } from '../pane/PaneActions.tsx';
import { PaneLabel } from '../pane/PaneLabel.tsx';
import { markedStatus, taskStateFor } from '../pane/status.ts';
import { Age } from '../ui/Age.tsx';
import { Preview } from './Preview.tsx';

interface Props {
  pane: Pane;
  selected: boolean;
  onSelect(panes: string[], selected: boolean): void;
}

/** Its size never changes, so a request moves no other tile. */
export const Tile = memo(({ pane, selected, onSelect }: Props) => {
  const hostSession = useHostSession();
  const item = useInboxItem(pane.id);
  const stale = useStale();
  const taskState = taskStateFor(pane, useTask(pane.task?.id));
  const open = () => hostSession.reveal(pane);
  return (
    <li
      className="tile"
      aria-label={briefLabel(pane)}
      data-selected={selected}
      data-stale={stale}
      data-state={(taskState ?? markedStatus(pane))?.tone}
    >
      <div className="tile-heading">
        <input
          type="checkbox"
          aria-label={`Select ${briefLabel(pane)}`}
          checked={selected}
          onChange={({ target }) => onSelect([hostSession.key(pane.id)], target.checked)}
        />
        <button
          type="button"
          title={`Open ${briefLabel(pane)}`}
          onClick={open}
          onContextMenu={(event) => openPaneMenu(event, hostSession, pane)}
        >
          <PaneLabel pane={pane} taskState={taskState} withHost />
        </button>
        {pane.stateSince && <Age since={pane.stateSince} />}
      </div>
      <div className="tile-body">
        {/* biome-ignore lint/a11y: the heading's button does the same. */}
        <div className="tile-screen" onClick={open}>
          <Preview pane={pane} />
        </div>
        <div className="cards" tabIndex={-1}>
          {item && isRequest(item) && <Card key={item.id} item={item} pane={pane} />}
          <QuotaOffer pane={pane} />
          <Queue pane={pane.id} />
        </div>
      </div>
      <PromptBox pane={pane} />
    </li>
  );
});
