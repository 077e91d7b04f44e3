import { hasEnded } from '../../../protocol/group.ts';
import { THIS_HOST } from '../../../protocol/host.ts';
import type { InboxItem } from '../../../protocol/inbox.ts';
import type { CommandName } from '../../../protocol/tui-keys.ts';
import { WIDE } from '../layout/dock.ts';
import type { Rect } from '../layout/rect.ts';
import { readyIn } from '../review/ready.ts';
import { waitingIn } from '../roster.ts';
import type { Composition } from './composition.ts';
import { factsLine } from './facts.ts';
import type { ControlLabel } from './labels.ts';
import { keyHelp, keysThatFit, needYou, RULE, stateLabel } from './labels.ts';
import { fitted, type Line, lineWidth, type Style, spread, widthOf } from './line.ts';
import { roleOf, type Scene } from './scene.ts';

const CONTROL_STYLES: Record<ControlLabel, Style> = {
  OBSERVE: 'plain',
  'REQUESTING CONTROL': 'attention',
  'CONTROL READY': 'success',
  'CONTROL UNKNOWN': 'failure',
};

const LONGEST_NAME = 24;

/** In a group: the target, the state of control and that of input. Where there is little room, only the name gives way. */
function indicators(scene: Scene, cols: number): Line {
  const { target, control, input } = scene;
  const pad = cols >= 60 ? ' ' : '';
  const role: Line = [[`${pad}${roleOf(scene)} `, 'chip']];
  const rest: Line = [
    [pad, 'chip'],
    [` ${pad}${control}${pad} `, CONTROL_STYLES[control]],
    input ? [`${pad}INPUT ON${pad}`, 'successChip'] : [`${pad}INPUT OFF${pad}`, 'strong'],
  ];
  const name = `${scene.host ? `${scene.host}/` : ''}${target?.label ?? '(none)'}`;
  const room = Math.min(widthOf(name), LONGEST_NAME, cols - lineWidth(role) - lineWidth(rest));
  return [...role, ...fitted([[name, 'chip']], room), ...rest];
}

const COMMON_KEYS: [CommandName, string][] = [
  ['help', 'help'],
  ['new', 'new'],
  ['diff', 'diff'],
  ['inbox', 'inbox'],
  ['find', 'go to'],
  ['palette', 'palette'],
  ['zoom', 'zoom'],
  ['detach', 'detach'],
];

const warning = (text: string, ...keys: (readonly [string, string])[]): Line => [
  [` ${text}`, 'attention'],
  ...keyHelp(...keys),
];

/** Outside a group, control is spoken of only when it keeps keys from the pane. */
function obstacle({ group, target, overlay, input, control, holder, isInterrupted, keys }: Scene): Line | null {
  if (group || overlay || input || target?.exitCode !== null) return null;
  if (control === 'REQUESTING CONTROL') return null;
  if (holder) return warning(`Control is held by ${holder}.`, [keys.label('take-control'), 'takes it']);
  if (control === 'CONTROL UNKNOWN') return warning('Input is off: the server does not answer.');
  if (control === 'OBSERVE') return warning('Input is off.', [keys.label('control'), 'turns it on']);
  return isInterrupted ? warning('Keys were not sent. Input is off until you pause.') : null;
}

/** What the user most needs to hear now, if anything. */
function message(scene: Scene, cols: number): Line | null {
  const { host, online, notices, afterPrefix, history, group, target, keys } = scene;
  if (afterPrefix)
    return keysThatFit(
      COMMON_KEYS.flatMap(([name, does]) =>
        keys
          .keysFor(name)
          .slice(0, 1)
          .map((key) => [key, does] as const),
      ),
      cols,
    );
  if (!online && host && host !== THIS_HOST)
    return warning(`${host} is offline. ${keys.label('find')} lists other panes.`);
  if (!online) return warning(`Reconnecting. ${keys.label('detach')} detaches.`);
  if (notices.hint && !history?.typing) return warning(notices.hint);
  if (history) return history.footer(cols);
  if (target?.restorable) return warning('Ended by a reboot.', [keys.label('restore'), 'restores']);
  const stopped = group?.record && hasEnded(group.record) && target === group.main;
  return stopped ? warning('Main has stopped.', [keys.label('start-main'), 'starts it']) : obstacle(scene);
}

const usualKeys = ({ keys, control, overlay }: Scene): Line =>
  overlay || control !== 'OBSERVE'
    ? keyHelp([keys.label('help'), 'help'])
    : keyHelp([keys.label('control'), 'take control'], [keys.label('help'), 'help']);

function dockStatus(scene: Scene, cols: number): Line {
  const left = [...indicators(scene, cols), [' '] as const];
  const urgent = message(scene, cols - lineWidth(left));
  if (urgent) return [...left, ...urgent];
  const zoom = roleOf(scene) === 'WORKER' && !scene.overlay ? keyHelp([scene.keys.label('zoom'), 'zoom ']) : [];
  const right: Line = [...zoom, ...usualKeys(scene), [' ']];
  const facts = factsLine(scene, cols - lineWidth([...left, ...right]));
  return spread([...left, ...facts], right, cols);
}

/** With one pane of a group showing, the row above the status line stands for the titles and the inbox too. */
function bareStatus(scene: Scene, cols: number): Line[] {
  const { overview, target, keys, online } = scene;
  const waiting = scene.overlay ? 0 : waitingIn(overview).length;
  const inbox: Line =
    waiting > 0 ? [[` ${needYou(waiting)} `, 'attentionChip'], ...keyHelp([keys.label('inbox'), ''])] : [];
  const facts = factsLine(scene, cols / 2);
  const about: Line = target ? [['─ ', 'dim'], stateLabel({ ...target, stale: !online }), ...facts, [' ']] : [];
  const left = indicators(scene, cols);
  const unzoom = scene.zoomed && cols >= WIDE.cols ? keyHelp([keys.label('zoom'), 'unzoom ']) : [];
  const right: Line = [...unzoom, ...usualKeys(scene), [' ']];
  const roomy = lineWidth(left) + lineWidth(right) <= cols;
  const help: Line = [...keyHelp([keys.label('help'), 'help']), [' ']];
  return [
    message(scene, cols) ?? spread(about, waiting > 0 || roomy ? inbox : help, cols, RULE),
    roomy ? spread(left, right, cols) : left,
  ];
}

type Button = [CommandName, Line];

const widthOfAll = (all: Button[]) => lineWidth(all.flatMap(([, line]) => line));

/** What waits for the user, from the right. Each can be clicked, and names its key while there is room. */
function buttons(scene: Scene, cols: number): Button[] {
  const { overview, hosts, keys, state } = scene;
  const readyEntries = readyIn(hosts);
  const ready = readyEntries.length;
  // The end of the turn that made a task ready is no second thing to do.
  const readyPanes = new Set(readyEntries.map(({ pane }) => pane?.id));
  const isCounted = ({ task, kind, pane }: InboxItem) =>
    task?.topic !== 'ready' && !(kind === 'done' && pane && readyPanes.has(pane));
  const waiting = waitingIn(overview).filter(isCounted).length;
  const [merging, restorable] = [
    Object.keys(state.landings).length,
    Object.values(state.panes).filter((pane) => pane.restorable).length,
  ];
  const counted: [CommandName, number, string, Style][] = [
    ['restore', restorable, `${restorable} to restore`, 'attentionChip'],
    ['queue', merging, `${merging} merging`, 'selected'],
    ['next-ready', ready, `${ready} ready`, 'successChip'],
    ['inbox', waiting, needYou(waiting), 'attentionChip'],
  ];
  const chips = counted
    .filter(([, count]) => count > 0)
    .map(([name, , text, style]): Button => [name, [[' '], [` ${text} `, style]]]);
  const withKeys = chips.map(([name, line]): Button => [name, [...line, [` ${keys.label(name)} `, 'key']]]);
  const help: Button = ['help', keyHelp([keys.label('help'), 'keys '])];
  return [[...withKeys, help], withKeys].find((all) => widthOfAll(all) <= cols * 0.6) ?? chips;
}

export function drawStatus(out: Composition, scene: Scene, rect: Rect): void {
  const { cols } = rect;
  if (scene.group) {
    out.fill(rect, rect.rows > 1 ? bareStatus(scene, cols) : [dockStatus(scene, cols)]);
    return;
  }
  const urgent = message(scene, cols);
  const offered = buttons(scene, cols);
  while (offered.length > 0 && widthOfAll(offered) + lineWidth(urgent ?? []) > cols) offered.pop();
  const room = cols - widthOfAll(offered);
  out.fill(rect, [[...fitted(urgent ?? factsLine(scene, room), room), ...offered.flatMap(([, line]) => line)]]);
  let left = room;
  for (const [command, line] of offered) {
    out.addZone({ rect: { ...rect, left, cols: lineWidth(line) }, command });
    left += lineWidth(line);
  }
}
