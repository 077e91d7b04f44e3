import { awaitsUser, type Envelope } from '../../../protocol/mail.ts';
import { clock } from './labels.ts';
import { fitted, type Line, lineWidth, type Span, spread, widthOf } from './line.ts';

/** Who wrote to whom. A narrow line shortens its words before it cuts a name. */
export function envelopeLine(envelope: Envelope, cols: number): Line {
  const { id, from, to, thread, sentAt, acknowledgedAt } = envelope;
  const wide = cols >= 64;
  const word = `${acknowledgedAt ? '' : 'un'}${wide ? 'acknowledged' : 'acked'}`;
  const receipt: Span = [`${word.padStart(wide ? 14 : 7)} `, awaitsUser(envelope) ? 'attention' : 'dim'];
  const left: Line = [
    [cols >= 44 ? ` ${clock(sentAt)} ` : ' ', 'dim'],
    [`#${id} `, 'key'],
  ];
  const right: Line = [[wide ? ` thread ${thread}  ` : thread === id ? ' ' : ` in #${thread} `, 'dim'], receipt];
  // A long sender leaves the recipient up to half of the room.
  const room = cols - lineWidth([...left, [' > '], ...right]);
  const sender = fitted([[from.name]], Math.min(widthOf(from.name), Math.max(room >> 1, room - widthOf(to.name))));
  return spread([...left, ...sender, [` > ${to.name}`]], right, cols);
}
