import type { Staleness } from '../../../client/all-hosts.ts';
import { splitKey } from '../../../client/all-hosts.ts';
import { handleOf, namesOf } from '../../../client/names.ts';
import { programOf } from '../../../client/status.ts';
import { stateOfTask } from '../../../client/tasks.ts';
import { ENDS_WITH_CONNECTION } from '../../../protocol/host.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { describeWork, type Task } from '../../../protocol/task.ts';
import { gist, stateLabel, styleOf, workOf } from '../chrome/labels.ts';
import { fitted, type Line, type Span, spread } from '../chrome/line.ts';
import { isShowable } from '../listing.ts';
import { rosterOf } from '../roster.ts';
import type { Findable } from './finder.ts';
import type { OverlayHost } from './overlay.ts';

function workLine(tag: string, name: string, program: string, state: Span, about: string, cols: number): Line {
  const start: Line = [[` ${tag.padStart(4)} `, 'key'], [name]];
  if (cols < 70) return spread(start, [[' '], state, [' ']], cols);
  return [
    ...fitted(start, Math.floor(cols * 0.35)),
    [' '],
    ...fitted([[program, 'dim']], 9),
    [' '],
    ...fitted([state], 21),
    [gist(about), 'dim'],
  ];
}

/** Every workspace, with its panes and those of its tasks that have none. The one that shows comes first. */
export function placesIn(host: OverlayHost, current: string | undefined): Findable[] {
  const state = host.overview;
  const ofPane = (pane: Pane, tag: string, workspace: string): Findable => {
    const about = () => [handleOf(pane), workOf(pane, state), pane.message ?? pane.title].filter(Boolean).join(' ');
    return {
      id: pane.id,
      kind: 'pane',
      words: `${workspace} ${programOf(pane)} ${stateLabel(pane)[0]} ${namesOf(pane).slice(1).join(' ')}/${pane.label}`,
      line: (cols) => workLine(tag, pane.label, programOf(pane), stateLabel(pane), about(), cols),
      open: (options) => host.select(pane.id, options),
    };
  };
  const ofTask = (task: Task, workspace: string): Findable => {
    const { word, tone } = stateOfTask(task, undefined);
    return {
      id: task.id,
      kind: 'task',
      words: `${workspace} ${word} ${task.branch}/${task.title}`,
      line: (cols) => workLine('', task.title, task.agent ?? '', [word, styleOf(tone)], describeWork(task), cols),
      open: () => host.select(task.id),
    };
  };
  const heading = (id: string, name: string, about: Line, open: () => void): Findable => ({
    id,
    kind: 'heading',
    words: name,
    line: () => [[` ${name}  `, 'strong'], ...about],
    open,
  });

  const elsewhere = ({ id }: { id: string }) => splitKey(id).host !== null;
  const workspaces: (Workspace & Staleness)[] = Object.values(state.workspaces).sort(
    (a, b) =>
      Number(b.id === current) - Number(a.id === current) ||
      Number(elsewhere(a)) - Number(elsewhere(b)) ||
      a.name.localeCompare(b.name),
  );
  const idle = Object.values(state.tasks).filter(({ pane }) => !pane || !state.panes[pane]);
  const listed = workspaces.flatMap(({ id, name, path, stale, plainHost }) => {
    const { record, main, workers } = rosterOf(state, id);
    const about: Line = [
      [stale ? 'offline  ' : '', 'attention'],
      [plainHost ? `a plain host: each pane ${ENDS_WITH_CONNECTION}` : path, 'dim'],
    ];
    return [
      heading(id, name, about, () => host.enter(id)),
      ...(main ? [ofPane(main, 'MAIN', name)] : []),
      ...workers.map((pane, index) => ofPane(pane, record ? `${index + 1}` : '', name)),
      ...idle
        .filter((task) => task.project === path && splitKey(task.id).host === splitKey(id).host)
        .map((task) => ofTask(task, name)),
    ];
  });
  const assistants = Object.values(state.panes)
    .filter((pane) => pane.assistant && isShowable(pane))
    .map((pane) => ofPane(pane, '', 'assistants'));
  return assistants.length === 0
    ? listed
    : [...listed, heading('assistants', 'Assistants', [], () => {}), ...assistants];
}
