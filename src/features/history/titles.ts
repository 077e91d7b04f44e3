import type { Agents } from '../../agents/agents.ts';
import { PaneNote } from '../../panes/note.ts';
import type { History } from './history.ts';

/** An agent makes up its title during its first turns. After those, only the user changes it. */
const EARLY_TURNS = 2;

/** An agent saves its prompt a moment after its turn has begun, and its last words a moment after that has ended. */
const SAVED_MS = 1500;

const TITLE_LENGTH = 200;

const TITLE = new PaneNote<{ conversation: string; title: string }>('conversationTitle', () => undefined);

/** Marks each pane with the title of the conversation that its agent is in. */
export function followTitles(agents: Agents, history: History): void {
  agents.on('watching', ({ pane, tracker }) => {
    let asked: string | undefined;
    let timer: NodeJS.Timeout | undefined;
    const known = () => {
      const note = TITLE.of(pane);
      const isCurrent = note?.conversation === pane.activity.conversation || pane.record.restorable;
      return note && isCurrent ? note.title : null;
    };

    const lookUp = async (adapter: string, conversation: string) => {
      const title = (await history.locate(adapter, { id: conversation }))?.title.slice(0, TITLE_LENGTH);
      if (!title || pane.closed || title === known()) return;
      TITLE.set(pane, { conversation, title });
      pane.mark({ conversationTitle: known() });
    };

    tracker.on('changed', () => {
      pane.mark({ conversationTitle: known() });
      const { adapter, tracked } = tracker;
      const { conversation } = pane.activity;
      const { number, running } = tracked.turn;
      const moment = `${conversation} ${number} ${running}`;
      // A task's pane goes by the task's title, and one that the user has named by that name.
      if (!adapter?.reader || !conversation || moment === asked || pane.marks.task || pane.record.named) return;
      asked = moment;
      // Before its first turn, only a conversation that was resumed has a title.
      const isSaved = number > 0 || pane.record.launched?.resumed === true;
      const mayBeNew = known() === null || (!running && (number <= EARLY_TURNS || history.index.isRunning));
      if (!isSaved || !mayBeNew) return;
      clearTimeout(timer);
      timer = setTimeout(() => lookUp(adapter.id, conversation).catch(() => {}), SAVED_MS);
    });
    pane.on('closed', () => clearTimeout(timer));
  });
}
