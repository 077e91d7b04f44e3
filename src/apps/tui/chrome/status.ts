import { hasEnded } from '../../../protocol/group.ts';
import { THIS_HOST } from '../../../protocol/host.ts';
import { WIDE } from '../layout.ts';
import { waitingIn } from '../roster.ts';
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

/** The target, the state of control and that of input. Where there is little room, only the name gives way. */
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

const COMMON_KEYS = [
  ['?', 'help'],
  ['c', 'control'],
  ['w', 'panes'],
  ['i', 'inbox'],
  ['n', 'new'],
  ['z', 'zoom'],
  ['d', 'detach'],
] as const;

/** What the user most needs to hear now, if anything. */
function message(
  { host, online, notices, afterPrefix, history, roster, target, prefix }: Scene,
  cols: number,
): Line | null {
  if (afterPrefix) return keysThatFit(COMMON_KEYS, cols);
  if (!online && host && host !== THIS_HOST)
    return [[` ${host} is offline. ${prefix} w lists other panes.`, 'attention']];
  if (!online) return [[` Reconnecting. ${prefix} d detaches.`, 'attention']];
  if (notices.hint && !history?.typing) return [[` ${notices.hint}`, 'attention']];
  if (history) return history.footer(cols);
  if (target?.restorable) return [[' Ended by a reboot.', 'attention'], ...keyHelp([`${prefix} R`, 'restores'])];
  const stopped = roster.record && hasEnded(roster.record) && target === roster.main;
  return stopped ? [[' Main has stopped.', 'attention'], ...keyHelp([`${prefix} s`, 'starts it'])] : null;
}

const usualKeys = ({ prefix, control, overlay }: Scene): Line =>
  overlay || control !== 'OBSERVE'
    ? keyHelp([`${prefix} ?`, 'help'])
    : keyHelp([`${prefix} c`, 'take control'], [`${prefix} ?`, 'help']);

/** The one status row of the wide layout. */
export function wideStatus(scene: Scene, cols: number): Line {
  const left = [...indicators(scene, cols), [' '] as const];
  const urgent = message(scene, cols - lineWidth(left));
  const zoom = roleOf(scene) === 'WORKER' && !scene.overlay ? keyHelp([`${scene.prefix} z`, 'zoom ']) : [];
  return urgent ? [...left, ...urgent] : spread(left, [...zoom, ...usualKeys(scene), [' ']], cols);
}

/** With one pane showing, the row above the status line stands for the titles and the inbox too. */
export function singleStatus(scene: Scene, cols: number): { hint: Line; status: Line } {
  const { overview, target, prefix, online } = scene;
  const waiting = scene.overlay ? 0 : waitingIn(overview).length;
  const inbox: Line = waiting > 0 ? [[` ${needYou(waiting)} `, 'attentionChip'], ...keyHelp([`${prefix} i`, ''])] : [];
  const about: Line = target ? [['─ ', 'dim'], stateLabel({ ...target, stale: !online }), [' ']] : [];
  const left = indicators(scene, cols);
  const unzoom = scene.zoomed && cols >= WIDE.cols ? keyHelp([`${prefix} z`, 'unzoom ']) : [];
  const keys: Line = [...unzoom, ...usualKeys(scene), [' ']];
  const roomy = lineWidth(left) + lineWidth(keys) <= cols;
  const urgent = message(scene, cols);
  return {
    hint:
      urgent ?? spread(about, waiting > 0 || roomy ? inbox : [...keyHelp([`${prefix} ?`, 'help']), [' ']], cols, RULE),
    status: roomy ? spread(left, keys, cols) : left,
  };
}
