import type { KeyboardEvent } from 'react';
import type { Stage } from '../../../../client/tasks.ts';
import { useDevice, useHostSession, useUi } from '../../app/context.ts';
import { useOneClick } from '../../ui/repeated-click.ts';
import { StageMark } from '../marks.tsx';
import { Tabs } from '../Tabs.tsx';
import { STAGE_NAMES } from '../words.ts';
import { CardList } from './CardList.tsx';
import { STAGES, type Work } from './work.ts';

/** Until one is chosen, a phone shows the first of these that has a card. */
const BY_URGENCY: Stage[] = ['needs-you', 'ready', 'merging', 'working', 'queued', 'done'];

/** Left and right go to the nearest card of the next column that has any. */
function arrowsAcross({ key, target, currentTarget }: KeyboardEvent): void {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!step) return;
  const from = target as HTMLElement;
  const lists = [...currentTarget.querySelectorAll('ul:has(li)')];
  const next = lists[lists.findIndex((list) => list.contains(from)) + step];
  const distance = (card: Element) => Math.abs(card.getBoundingClientRect().top - from.getBoundingClientRect().top);
  [...(next?.querySelectorAll<HTMLElement>('.task-open') ?? [])].sort((a, b) => distance(a) - distance(b))[0]?.focus();
}

export function Columns({ columns }: { columns: Record<Stage, Work[]> }) {
  const phone = useDevice(({ phone }) => phone);
  const oneClick = useOneClick();
  const { ui } = useHostSession();
  const chosen = useUi(({ tab }) => STAGES.find((stage) => stage === tab));
  const shown = chosen ?? BY_URGENCY.find((stage) => columns[stage].length > 0) ?? 'queued';
  const headingOf = (stage: Stage) => (
    <>
      <StageMark stage={stage} />
      {STAGE_NAMES[stage]} <small>{columns[stage].length.toLocaleString('en')}</small>
    </>
  );
  return (
    <>
      {phone && (
        <Tabs<Stage>
          label="Stage"
          value={shown}
          options={STAGES.map((stage) => [stage, headingOf(stage)])}
          onChange={(tab) => ui.update({ tab })}
        />
      )}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: its keys move among the buttons in it. */}
      <div className="task-columns" onKeyDown={arrowsAcross} onClickCapture={oneClick}>
        {(phone ? [shown] : STAGES).map((stage) => (
          <div key={stage} className="task-column">
            {!phone && <h2>{headingOf(stage)}</h2>}
            <CardList label={STAGE_NAMES[stage]} cards={columns[stage]} />
          </div>
        ))}
      </div>
    </>
  );
}
