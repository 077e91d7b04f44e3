import type { Staleness } from '../../../client/all-hosts.ts';
import { splitKey } from '../../../client/all-hosts.ts';
import { handleOf, namesOf } from '../../../client/names.ts';
import { programOf } from '../../../client/status.ts';
import { ENDS_WITH_CONNECTION } from '../../../protocol/host.ts';
import type { Pane, Size } from '../../../protocol/pane.ts';
import type { State, Workspace } from '../../../protocol/state.ts';
import { columnFor, gist, keyHelp, stateLabel, workOf } from '../chrome/labels.ts';
import { fitted, type Line, spread } from '../chrome/line.ts';
import { rosterOf } from '../roster.ts';
import { Field } from './field.ts';
import { listWindow, moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

/** The id of a heading that leads nowhere. */
const ASSISTANTS = 'assistants';

const TAG_COLS = 6;

interface Entry {
  /** That of the pane, or for a heading that of the workspace. */
  id: string;
  isPane: boolean;
  line(cols: number): Line;
}

function paneLine(pane: Pane, tag: string, state: State, cols: number): Line {
  const name: Line = [[` ${tag.padStart(4)} `, 'key'], [pane.label]];
  const work = workOf(pane, state);
  if (cols < 70) return spread([...name, [work, 'dim']], [[' '], stateLabel(pane), [' ']], cols);
  const about = [handleOf(pane), work, pane.message ?? pane.title].filter(Boolean).join(' ');
  const labels = Object.values(state.panes).map(({ label }) => label);
  return [
    ...fitted(name, TAG_COLS + columnFor(labels, 17, (cols - 40) / 2)),
    [' '],
    ...fitted([[programOf(pane), 'dim']], 9),
    [' '],
    ...fitted([stateLabel(pane)], 21),
    [gist(about), 'dim'],
  ];
}

/** Every workspace and pane. In a small terminal it is the management screen. */
export class Switcher implements Overlay {
  readonly manages = true;
  readonly #filter = new Field();
  #filtering = false;
  #first = 0;

  constructor(
    private readonly host: OverlayHost,
    private readonly workspace: string | undefined,
    private selected: string | undefined,
  ) {}

  page(_: State, room: Size): Page {
    const entries = this.#entries();
    const { first, lines } = listWindow(entries, this.#indexIn(entries), room, ({ line }) => line(room.cols));
    this.#first = first;
    const short = room.cols < 60;
    return {
      title: 'Workspaces and panes',
      lines: entries.length > 0 ? lines : [[[' Nothing matches.', 'dim']]],
      footer: this.#filtering
        ? this.#filter.line('/', room.cols)
        : keyHelp(
            ['Enter', short ? 'open' : 'select'],
            ['z', 'zoom'],
            ['M', short ? 'main' : 'make main'],
            ['/', 'find'],
          ),
    };
  }

  key(name: string): void {
    const entries = this.#entries();
    const at = this.#indexIn(entries);
    const entry = entries[at];
    const to = moved(this.#filtering ? name : ({ j: 'Down', k: 'Up' }[name] ?? name), at, entries.length);
    if (to !== undefined) this.selected = entries[to]?.id;
    else if (name === 'Enter') this.#open(entry);
    else if (this.#filtering) {
      this.#filter.key(name);
      this.selected = undefined;
    } else if (name === '/') this.#filtering = true;
    else if (name === 'q') this.host.close(this);
    else if (name === 'z') this.#open(entry, { zoom: true });
    else if (name === 'M' && entry?.isPane) {
      this.host.close(this);
      this.host.promote(entry.id);
    }
  }

  paste(text: string): boolean {
    if (this.#filtering) this.#filter.paste(text);
    return this.#filtering;
  }

  click(row: number): void {
    this.#open(this.#entries()[this.#first + row]);
  }

  #open(entry: Entry | undefined, options?: { zoom: boolean }): void {
    if (!entry || entry.id === ASSISTANTS) return;
    this.host.close(this);
    if (entry.isPane) this.host.select(entry.id, options);
    else this.host.enter(entry.id);
  }

  #indexIn(entries: Entry[]): number {
    const at = entries.findIndex(({ id }) => id === this.selected);
    return at === -1
      ? Math.max(
          0,
          entries.findIndex(({ isPane }) => isPane),
        )
      : at;
  }

  #entries(): Entry[] {
    const state = this.host.overview;
    const words = this.#filter.text.toLowerCase().split(/\s+/);
    const matches = (...texts: string[]) => words.every((word) => texts.join(' ').toLowerCase().includes(word));
    const elsewhere = ({ id }: { id: string }) => splitKey(id).host !== null;
    const workspaces: (Workspace & Staleness)[] = Object.values(state.workspaces).sort(
      (a, b) =>
        Number(b.id === this.workspace) - Number(a.id === this.workspace) ||
        Number(elsewhere(a)) - Number(elsewhere(b)) ||
        a.name.localeCompare(b.name),
    );
    const assistants = Object.values(state.panes)
      .filter((pane) => pane.assistant && pane.id !== process.env.PADDOCK_PANE)
      .filter((pane) => matches('assistants', ...namesOf(pane), programOf(pane), stateLabel(pane)[0]))
      .map((pane): Entry => ({ id: pane.id, isPane: true, line: (cols) => paneLine(pane, '', state, cols) }));
    const listed = workspaces.flatMap(({ id, name, path, stale, plainHost }) => {
      const { main, workers } = rosterOf(state, id);
      const panes = [...(main ? [main] : []), ...workers]
        .filter((pane) => matches(name, ...namesOf(pane), programOf(pane), stateLabel(pane)[0]))
        .map((pane): Entry => {
          const tag = pane === main ? 'MAIN' : `${workers.indexOf(pane) + 1}`;
          return {
            id: pane.id,
            isPane: true,
            line: (cols) => paneLine(pane, tag, state, cols),
          };
        });
      const heading: Entry = {
        id,
        isPane: false,
        line: () => [
          [` ${name}  `, 'strong'],
          [stale ? 'offline  ' : '', 'attention'],
          [plainHost ? `a plain host: each pane ${ENDS_WITH_CONNECTION}` : path, 'dim'],
        ],
      };
      return panes.length > 0 || matches(name) ? [heading, ...panes] : [];
    });
    if (assistants.length === 0) return listed;
    return [...listed, { id: ASSISTANTS, isPane: false, line: () => [[' Assistants', 'strong']] }, ...assistants];
  }
}
