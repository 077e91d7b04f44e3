import { describeGrants, memoryOf } from '../../../client/groups.ts';
import type { GroupReport, MemberReport } from '../../../protocol/contract/groups.ts';
import { describeEnforcement, describeWithheld } from '../../../protocol/group.ts';
import type { State } from '../../../protocol/state.ts';
import { stateLabel } from './labels.ts';
import { fitted, type Line, type Span, type Style, spread, wrap } from './line.ts';

const LABEL_COLS = 13;

function labelled(label: string, text: string, cols: number, style?: Style): Line[] {
  return wrap(text, cols - LABEL_COLS - 1).map((row, index) => [
    [` ${index === 0 ? label : ''}`.padEnd(LABEL_COLS), 'dim'],
    [row, style],
  ]);
}

export function grantLines(report: GroupReport, cols: number): Line[] {
  const { enforcement, withheld } = report;
  return [
    ...describeGrants(report).flatMap(([label, value]) => labelled(label, value, cols)),
    ...labelled('Budget', describeEnforcement(enforcement), cols, enforcement.memory ? 'plain' : 'attention'),
    ...(withheld.length > 0 ? labelled('Withheld', describeWithheld(report), cols, 'attention') : []),
  ];
}

function remark({ enforced, memoryKills, pane }: MemberReport, limited: boolean): Span {
  if (memoryKills > 0 && !pane.killedForMemory) return [` ${memoryKills} killed for memory`, 'failure'];
  return [limited && !enforced && pane.exitCode === null ? ' not enforced' : '', 'attention'];
}

export function memberLines({ members, enforcement }: GroupReport, { panes }: State, cols: number): Line[] {
  return members.map((member) => {
    const { role, load, reservedMb } = member;
    const pane = panes[member.pane.id] ?? member.pane;
    const reserved = cols >= 60 && pane.exitCode === null ? `${load ? ' of' : 'reserves'} ${reservedMb} MB` : '';
    const name: Line = [[role === 'main' ? ' MAIN ' : '      ', 'key'], ...fitted([[pane.label]], cols >= 60 ? 16 : 8)];
    return spread(
      [...name, [' '], stateLabel(pane), remark(member, enforcement.memory)],
      [[` ${load ? memoryOf(load) : ''}`], [reserved, 'dim'], [(load ? `${load.cpuPercent}% CPU ` : '').padStart(10)]],
      cols,
    );
  });
}
