// What stands where there is no pane.

import { stateOfTask } from '../../../client/tasks.ts';
import { describeWork, type Task } from '../../../protocol/task.ts';
import { printableLines } from '../../../protocol/text.ts';
import type { CommandName } from '../../../protocol/tui-keys.ts';
import { SLOTS } from '../layout/dock.ts';
import { styleOf } from './labels.ts';
import { type Line, type Style, widthOf, wrap } from './line.ts';
import type { Scene } from './scene.ts';

const WIDEST_TEXT = 72;
const MOST_TEXT_ROWS = 8;

function offers({ keys }: Scene, offered: [CommandName, string][]): Line[] {
  const cols = Math.max(...offered.map(([name]) => widthOf(keys.label(name))));
  return offered.map(([name, does]) => [[`${keys.label(name).padEnd(cols)}  `, 'key'], [does]]);
}

function withoutMain(scene: Scene): Line[] {
  const record = scene.group?.record;
  if (!record || record.status === 'starting') return [[[`Starting ${record?.agent ?? 'the main agent'}…`, 'dim']]];
  const why =
    record.status === 'interrupted'
      ? 'The start was interrupted.'
      : record.status === 'running'
        ? 'The main pane is this terminal.'
        : 'The main agent has stopped.';
  return [
    [[why]],
    [],
    ...offers(scene, [['start-main', record.resumable ? 'resume, or start anew' : 'start a main agent']]),
  ];
}

function withoutAgent(scene: Scene, task: Task, cols: number): Line[] {
  const { word, tone } = stateOfTask(task, undefined);
  const text = (words: string | null | undefined, style?: Style): Line[] =>
    words
      ? [
          [],
          ...wrap(printableLines(words).trim(), Math.min(cols - 4, WIDEST_TEXT))
            .slice(0, MOST_TEXT_ROWS)
            .map((row): Line => [[row, style]]),
        ]
      : [];
  const offered: [boolean, CommandName, string][] = [
    [task.diff.files > 0, 'diff', 'read its diff'],
    [task.actions.includes('retry'), 'retry', 'retry it'],
    [task.status !== 'queued', 'shell', 'open a shell in its checkout'],
    [true, 'close', 'move it to the trash'],
  ];
  return [
    [
      [word, styleOf(tone)],
      [`  ${describeWork(task)}`, 'dim'],
    ],
    ...text(
      task.error ??
        task.waiting ??
        (task.status === 'queued' ? 'It starts when fewer than tasks.limit are running.' : task.message),
    ),
    ...text(task.prompt !== task.title ? task.prompt : null, 'dim'),
    [],
    ...offers(
      scene,
      offered.flatMap(([is, ...offer]) => (is ? [offer] : [])),
    ),
  ];
}

export function placeholder(scene: Scene, leaf: string, cols: number): { name: string | undefined; lines: Line[] } {
  const { entry, workspace } = scene;
  if (leaf === SLOTS.main) return { name: undefined, lines: withoutMain(scene) };
  if (leaf === SLOTS.workers)
    return {
      name: 'Workers',
      lines: [[['No workers yet.', 'dim']], [], ...offers(scene, [['new-worker', 'start one']])],
    };
  if (entry?.task) return { name: entry.task.title, lines: withoutAgent(scene, entry.task, cols) };
  const starts = offers(scene, [
    ['new', 'start a task or an agent'],
    ['shell', 'open a shell'],
    ['conversations', 'resume a conversation'],
    ['palette', 'find any command'],
    ['detach', 'detach'],
  ]);
  return { name: workspace?.name, lines: [[['Nothing runs here yet.', 'strong']], [], ...starts] };
}
