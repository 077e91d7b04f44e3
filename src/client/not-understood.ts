import type { NotUnderstood } from '../protocol/conversation.ts';

const counted = (count: number, noun: string) =>
  count > 0 ? `${count.toLocaleString('en')} ${noun}${count > 1 ? 's' : ''}` : [];

/** As in `1 log and 3 records (hologram) are not understood, …`. Untrusted text. */
export function notUnderstoodNote({ logs, records, kinds, path }: NotUnderstood): string {
  const what = [counted(logs, 'log'), counted(records, 'record')].flat().join(' and ');
  const named = kinds.length > 0 ? ` (${kinds.join(', ')})` : '';
  return `${what}${named} ${logs + records > 1 ? 'were' : 'was'} not understood and left out. See ${path}`;
}
