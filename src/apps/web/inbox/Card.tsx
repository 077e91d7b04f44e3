import {
  AlarmClock,
  AlarmClockOff,
  Bell,
  BellOff,
  Check,
  CircleX,
  Ellipsis,
  type LucideIcon,
  Mail,
  TriangleAlert,
  X,
} from 'lucide-react';
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { briefLabel, namesOf } from '../../../client/names.ts';
import { carryOn, sendAnyway } from '../../../client/restore.ts';
import { toneOfItem } from '../../../client/status.ts';
import { stateOfTask } from '../../../client/tasks.ts';
import {
  type Answer,
  failedTaskOf,
  fixableTaskOf,
  headlineOf,
  type InboxItem,
  type InboxKind,
  isOutcome,
  isRequest,
  nameOf,
  readyTaskOf,
} from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { printable, spelledOut } from '../../../protocol/text.ts';
import { useHost, useHostSession, useObserving, useOnline, useTask } from '../app/context.ts';
import type { HostSession } from '../app/host-session.ts';
import { isField } from '../commands/shortcuts.ts';
import { HostTag } from '../hosts/index.tsx';
import { useStale } from '../hosts/state.ts';
import { StatusMark } from '../pane/PaneLabel.tsx';
import { StageMark } from '../tasks/marks.tsx';
import { Age, clockTime } from '../ui/Age.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Menu, type MenuItem } from '../ui/Menu.tsx';
import { Action, Answers } from './Answers.tsx';
import { CardText } from './CardText.tsx';
import { QuotaOffer } from './Queue.tsx';
import { Where } from './Where.tsx';

/** A card takes no answer for this long after it appears, changes or moves, so a press meant for another misses it. */
const SETTLE_MS = 500;

const SHORT_SNOOZE = 15 * 60;
const SNOOZES = { '15 minutes': SHORT_SNOOZE, 'an hour': 3600, '8 hours': 8 * 3600 };

const MARKS: Partial<Record<InboxKind, LucideIcon>> = { unsent: TriangleAlert, mail: Mail, notice: Bell };

interface Props {
  item: InboxItem;
  /** Mail, and a task that failed to start, have none. */
  pane: Pane | undefined;
  /** In the inbox, its place in the list. A card on its own pane or tile has none. */
  position?: number;
  /** On the pane itself, hides the card. */
  onHide?(): void;
}

function useSettled(picture: string): boolean {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(picture), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [picture]);
  return settled === picture;
}

function menuOf(hostSession: HostSession, { id, pane, muted, snoozedUntil }: InboxItem): MenuItem[][] {
  const { inbox } = hostSession.client.api;
  const snooze = (seconds: number) => () => hostSession.attempt(() => inbox.snooze({ id, seconds }));
  return [
    snoozedUntil
      ? [{ title: 'End the snooze', icon: AlarmClockOff, run: snooze(0) }]
      : Object.entries(SNOOZES).map(([time, seconds]) => ({
          title: `Snooze for ${time}`,
          icon: AlarmClock,
          run: snooze(seconds),
        })),
    pane
      ? [
          {
            title: muted ? 'Unmute the pane' : 'Mute the pane',
            icon: muted ? Bell : BellOff,
            run: () => hostSession.attempt(() => inbox.mute({ pane, muted: !muted })),
          },
        ]
      : [],
  ];
}

/** The buttons follow the text, so one that is out of sight means text that has not been seen. It is shown first. */
function pressIfSeen(button: HTMLElement): void {
  const { x, y, width, height } = button.getBoundingClientRect();
  if (button.contains(document.elementFromPoint(x + width / 2, y + height / 2))) button.click();
  else button.scrollIntoView({ block: 'nearest' });
}

/** The outcome of a task's pane starts with its title, which a listed card shows already. */
const withoutTitle = (text: string, title: string) =>
  `${text}\n`.startsWith(`${title}\n`) ? text.slice(title.length + 1) : text;

/** News of a task, or from a program, has a mark of its own: the pane may be done while the task's check fails. */
function Mark({ item, pane }: Pick<Props, 'item' | 'pane'>) {
  const { kind, task } = item;
  const Icon = MARKS[kind];
  if (pane && !task && !Icon) return <StatusMark pane={pane} />;
  return (
    <span className="pane-mark" data-tone={toneOfItem(item)}>
      {Icon ? <Icon /> : readyTaskOf(item) ? <StageMark stage="ready" /> : kind === 'done' ? <Check /> : <CircleX />}
    </span>
  );
}

/** One inbox item, with what can be done about it. Its nearest `.cards` takes the focus when it goes. */
export function Card({ item, pane, position, onHide }: Props) {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const element = useRef<HTMLElement>(null);
  const handledHere = useRef(false);
  const task = (pane?.task ?? item.task)?.title;
  const fullName = useHost(({ state }) => nameOf(item, state.panes));
  const name = pane ? briefLabel(pane) : fullName;
  const failedTask = failedTaskOf(item, pane);
  const fixable = fixableTaskOf(item);
  // An attended task has no news of its own when it is ready, only the end of its agent's turn.
  const ofPane = useTask(item.kind === 'done' && !item.task ? pane?.task?.id : undefined);
  const reviewable = ofPane && stateOfTask(ofPane, pane).stage === 'ready' && ofPane.id;
  const [unsent] = (!isRequest(item) && item.prompts) || [];
  const online = useOnline();
  const stale = useStale();
  const observing = useObserving();
  const [sending, setSending] = useState(false);
  const ready = useSettled(`${position} ${item.answers} ${item.text}`) && online && !sending;
  const listed = position !== undefined;
  const text = listed && task && !isRequest(item) ? withoutTitle(item.text, task) : item.text;

  useLayoutEffect(() => {
    const card = element.current as HTMLElement;
    return () => {
      if (!card.contains(document.activeElement)) return;
      const list = card.closest<HTMLElement>('.cards');
      const next = card.nextElementSibling as HTMLElement | null;
      // If it went for another reason the user may be typing, and their keys must not answer the next request.
      const onward = () =>
        handledHere.current && (next?.matches('.card') ? next : list?.querySelector<HTMLElement>('.card'));
      queueMicrotask(() => (onward() || list)?.focus());
    };
  }, []);

  const handle = (action: () => Promise<unknown>) => {
    handledHere.current = true;
    element.current?.focus({ preventScroll: true });
    setSending(true);
    hostSession.attempt(() =>
      action()
        .catch((error) => {
          handledHere.current = false;
          throw error;
        })
        .finally(() => setSending(false)),
    );
  };
  const send = (answer: Answer) => handle(() => api.inbox.answer({ id: item.id, answer }));

  const onKeyDown = (event: KeyboardEvent) => {
    const { key, target, repeat, ctrlKey, metaKey, altKey } = event;
    if (isField(target) || repeat || ctrlKey || metaKey || altKey || !/^\w$/.test(key)) return;
    const button = element.current?.querySelector<HTMLElement>(`[aria-keyshortcuts="${key.toUpperCase()}"]`);
    // Any other letter is left to be noticed as stray text.
    if (button || key === 's') event.preventDefault();
    if (key === 's' && ready && !observing) handle(() => api.inbox.snooze({ id: item.id, seconds: SHORT_SNOOZE }));
    if (button && ready) pressIfSeen(button);
  };

  return (
    <article
      ref={element}
      className="card"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: its one-key answers work while it has the focus.
      tabIndex={0}
      aria-label={`${name} ${headlineOf(item)}`}
      aria-description={spelledOut(item.text)}
      aria-busy={sending}
      data-name={pane?.name ?? name}
      data-ready={ready}
      data-stale={stale}
      onKeyDown={onKeyDown}
    >
      <div className="card-heading">
        {listed && <Mark item={item} pane={pane} />}
        {listed && (
          <strong className="card-name" title={pane ? namesOf(pane).map(printable).join('\n') : name}>
            {printable(fullName)}
          </strong>
        )}
        <span className="card-headline" data-tone={toneOfItem(item)}>
          {headlineOf(item)}
        </span>
        <span className="pane-detail truncate">{!listed && !item.plan && item.tool}</span>
        {listed && <HostTag />}
        <Age since={item.since} />
        {!observing && !stale && (
          <Menu
            icon={Ellipsis}
            label={`${pane ? 'Snooze or mute' : 'Snooze'} ${name}`}
            sections={menuOf(hostSession, item)}
          />
        )}
        {onHide && <IconButton icon={X} label="Hide the card" onClick={onHide} />}
      </div>
      {(listed || isRequest(item)) && <Where item={item} pane={pane} withTool={listed} />}
      <CardText item={item} text={text} />
      {item.snoozedUntil && <small>Snoozed until {clockTime(item.snoozedUntil)}</small>}
      {listed && pane && <QuotaOffer pane={pane} />}
      <div className="card-actions">
        {!observing && <Answers item={item} disabled={!ready} send={send} />}
        {!observing && failedTask && (
          <Action hotkey="R" disabled={!ready} onPress={() => handle(() => api.tasks.sendBack({ task: failedTask }))}>
            Retry
          </Action>
        )}
        {!observing && fixable && (
          <Action hotkey="F" disabled={!ready} onPress={() => handle(() => api.tasks.fix({ task: fixable }))}>
            Have it fixed
          </Action>
        )}
        {!observing && pane && item.kind === 'interrupted' && (
          <Action hotkey="C" disabled={!ready} onPress={() => handle(() => carryOn(api, pane))}>
            Continue
          </Action>
        )}
        {!observing && pane && unsent && (
          <Action hotkey="P" disabled={!ready} onPress={() => handle(() => sendAnyway(api, pane, unsent))}>
            {item.kind === 'unsent' ? 'Send anyway' : 'Send its prompt'}
          </Action>
        )}
        {!observing && unsent && item.kind === 'unsent' && (
          <Action hotkey="X" disabled={!ready} onPress={() => handle(() => api.prompts.cancel({ ticket: unsent }))}>
            Cancel the prompt
          </Action>
        )}
        {!observing && (isOutcome(item) || item.mail) && (
          <Action hotkey="E" disabled={!ready} onPress={() => handle(() => api.inbox.seen({ id: item.id }))}>
            {item.mail ? 'Acknowledge' : 'Seen'}
          </Action>
        )}
        {!onHide && (listed || item.answers.length === 0) && (
          <Action hotkey="O" onPress={() => hostSession.revealItem(item)}>
            {readyTaskOf(item) ? 'Review' : 'Open'}
          </Action>
        )}
        {listed && reviewable && <Action onPress={() => hostSession.reviewItem(item, reviewable)}>Review</Action>}
        {stale && <small>{hostSession.host} is offline, so this may be over.</small>}
        {isRequest(item) && item.answers.length === 0 && !stale && !observing && (
          <small>{sending ? 'Waiting for the agent…' : 'Answer this one in the pane.'}</small>
        )}
      </div>
    </article>
  );
}
