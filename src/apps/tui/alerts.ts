import type { HostClient } from '../../client/other-hosts.ts';
import { alertTitle, type InboxItem } from '../../protocol/inbox.ts';
import { gist } from './chrome/labels.ts';
import type { OuterTerminal } from './outer-terminal.ts';

/** Rings for a new item, and raises a desktop notification. `host` is named unless it is the one that shows. */
export function alert(
  terminal: OuterTerminal,
  item: InboxItem,
  { client }: HostClient,
  { host, desktop }: { host: string | null; desktop: boolean | undefined },
): void {
  terminal.write('\x07');
  if (desktop)
    terminal.notify(`${alertTitle(item, client.getSnapshot().state, host)}${item.text && `: ${gist(item.text)}`}`);
}
