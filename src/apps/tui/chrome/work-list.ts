// The list on the left: every task and pane, by workspace.

import { keyOf } from '../../../client/all-hosts.ts';
import { programOf, shortLabel, statusOf, type Tone } from '../../../client/status.ts';
import { stateOfTask } from '../../../client/tasks.ts';
import { THIS_HOST } from '../../../protocol/host.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { Task, TaskCheck } from '../../../protocol/task.ts';
import type { ListedHost } from '../host-sessions.ts';
import { clamp, type Rect, splitRows } from '../layout/rect.ts';
import type { Entry } from '../listing.ts';
import type { Composition } from './composition.ts';
import { CHECK_STYLES, keyHelp, styleOf } from './labels.ts';
import { type Line, restyle, type Span, spread } from './line.ts';
import type { Scene } from './scene.ts';

const MARKS: Record<Tone, string> = { quiet: '·', busy: '●', attention: '!', failure: '✗', success: '◆' };

const CHECK_MARKS: Record<TaskCheck['state'], string> = {
  none: '',
  running: '… ',
  passed: '✓ ',
  failed: '✗ ',
  stale: '~ ',
};

const LEAST_COLS_FOR_WORDS = 32;

interface Row {
  selects?: string;
  /** Only the rows that show are worded. */
  line(cols: number): Line;
}

const brief = (count: number) => (count < 1000 ? `${count}` : `${Math.round(count / 1000)}k`);

function workOf({ check, diff: { files, added, removed } }: Task, { isBrief = false } = {}): Line {
  const size = isBrief ? `±${brief(added + removed)} ` : `+${brief(added)} −${brief(removed)} `;
  return [
    [CHECK_MARKS[check.state], CHECK_STYLES[check.state]],
    [files > 0 ? size : '', 'dim'],
  ];
}

/** Under its task, a check is just `check`. */
function nameOf(task: Task | undefined, pane: Pane | undefined): string {
  if (task || !pane) return pane?.label ?? task?.title ?? '';
  return pane.task ? pane.label.replace(`${pane.task.title}: `, '') : pane.label;
}

function stateOf(task: Task | undefined, pane: Pane | undefined): { word: string; tone: Tone } {
  if (task) return stateOfTask(task, pane);
  const status = pane && statusOf(pane);
  if (!status) return { word: '', tone: 'quiet' };
  return { word: status.kind === 'running' ? programOf(pane) : shortLabel(status), tone: status.tone };
}

interface Look {
  host: ListedHost;
  isSelected: boolean;
  /** Shown in place of its mark after the prefix. */
  number: number | undefined;
  /** A task gets a second row for its state. */
  isRoomy: boolean;
}

function rowsOf(task: Task | undefined, pane: Pane | undefined, indent: string, look: Look): Row[] {
  const { host, isSelected, number, isRoomy } = look;
  const selects = keyOf(host.name, task?.id ?? pane?.id ?? '');
  const state = (): Span => {
    const { word, tone } = stateOf(task, pane);
    return [`${word} `, host.client.online ? styleOf(tone) : 'dim'];
  };
  const end = (cols: number, tone: Tone): Line => {
    if (!task) return [state()];
    if (isRoomy) return [];
    // The mark has to stand for the state, or nothing would be left of the title.
    if (cols < LEAST_COLS_FOR_WORDS) return workOf(task, { isBrief: true });
    return task.diff.files > 0 && tone !== 'attention' ? workOf(task) : [state()];
  };
  const first = (cols: number): Line => {
    const { tone } = stateOf(task, pane);
    const waits = [task, pane].some((each) => each && host.waiting.has(each.id));
    const isUrgent = waits && (!task || tone === 'attention' || tone === 'failure');
    const mark: Span = number ? [`${number}`, 'key'] : isUrgent ? ['!', 'attentionChip'] : [MARKS[tone], styleOf(tone)];
    const name: Span = [` ${nameOf(task, pane)}`, task?.status === 'done' ? 'dim' : waits ? 'strong' : 'plain'];
    const rest = spread([name], [[' '], ...end(cols, tone)], cols - indent.length - 1);
    return [[indent], mark, ...(isSelected ? restyle(rest, 'selected') : rest)];
  };
  const second = (cols: number) => (task ? spread([['   '], state()], workOf(task), cols) : []);
  return (task && isRoomy ? [first, second] : [first]).map((line) => ({ selects, line }));
}

/** Those that a key selects by number, or one after the other. */
export const entriesOf = (hosts: ListedHost[]): { host: ListedHost; entry: Entry }[] =>
  hosts.flatMap((host) => host.sections.flatMap(({ entries }) => entries.map((entry) => ({ host, entry }))));

function allRows(scene: Scene, selected: string, isRoomy: boolean): Row[] {
  const { hosts, shownHost, workspace: current, afterPrefix, group } = scene;
  let count = 0;
  return hosts.flatMap((host) =>
    host.sections.flatMap(({ workspace, name, entries }) => {
      if (entries.length === 0 && (host.name !== shownHost || workspace !== current?.id)) return [];
      const heading: Line = [[` ${host.name === THIS_HOST ? '' : `${host.name}/`}${name}`, 'strong']];
      const look = (id: string, number?: number): Look => ({
        host,
        isSelected: keyOf(host.name, id) === selected,
        number: afterPrefix && !group && number && number < 10 ? number : undefined,
        isRoomy,
      });
      return [
        ...(isRoomy && count > 0 ? [{ line: () => [] }] : []),
        { line: (cols: number) => spread(heading, [[host.client.online ? '' : ' offline ', 'attention']], cols) },
        ...entries.flatMap(({ id, task, pane, others }) => [
          ...rowsOf(task, pane, ' ', look(id, ++count)),
          ...others.flatMap((other) => rowsOf(undefined, other, '   ', look(other.id))),
        ]),
      ];
    }),
  );
}

export class WorkList {
  #top = 0;
  /** It scrolls to the selection when that changes, and otherwise stays where the wheel put it. */
  #followed = '';

  scroll(rows: number): void {
    this.#top += rows;
  }

  draw(out: Composition, scene: Scene, rect: Rect): void {
    const { entry, leaf, shownHost, hosts, keys } = scene;
    const [body, footer] = splitRows(rect, -1);
    const selected = entry && leaf ? keyOf(shownHost, leaf === entry.pane?.id ? entry.id : leaf) : '';
    const roomy = hosts.some(({ entries }) => entries.size > 2 * body.rows)
      ? undefined
      : allRows(scene, selected, true);
    const rows = roomy && roomy.length <= body.rows ? roomy : allRows(scene, selected, false);

    const at = rows.findIndex(({ selects }) => selects === selected);
    const following = `${selected} ${body.rows}`;
    if (following !== this.#followed && at !== -1) this.#top = clamp(this.#top, at - body.rows + 2, at - 1);
    this.#followed = following;
    const top = clamp(this.#top, 0, rows.length - body.rows);
    this.#top = top;

    const shown = rows.slice(top, top + body.rows);
    out.fill(
      body,
      shown.map(({ line }) => line(body.cols)),
    );
    for (const [row, { selects }] of shown.entries())
      if (selects) out.addZone({ rect: { ...body, top: body.top + row, rows: 1 }, selects });
    const below = rows.length - top - shown.length;
    const more = [top > 0 && `↑${top}`, below > 0 && `↓${below}`].filter(Boolean).join(' ');
    out.fill(footer, [spread(keyHelp([keys.label('new'), 'new']), [[`${more} `, 'dim']], footer.cols)]);
    out.addZone({ rect: footer, command: 'new' });
    out.list = rect;
  }
}
