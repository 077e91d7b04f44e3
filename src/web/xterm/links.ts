import { WebLinksAddon } from '@xterm/addon-web-links';
import type { Terminal } from '@xterm/xterm';
import { IS_APPLE } from '../app/device.ts';

/** Makes OSC 8 links and plain URLs open in a new tab. A bare click only takes control, so opening needs a modifier. */
export function enableLinks(terminal: Terminal): void {
  const activate = (event: MouseEvent, address: string) => {
    const asked = IS_APPLE ? event.metaKey : event.ctrlKey;
    if (asked && /^https?:\/\//i.test(address)) window.open(address, '_blank', 'noopener,noreferrer');
  };
  // The text of an OSC 8 link can say anything, so the tooltip gives the real address.
  const hover = (_: MouseEvent, address: string) =>
    terminal.element?.setAttribute('title', `${address}\n${IS_APPLE ? '⌘' : 'Ctrl'}-click to open`);
  const leave = () => terminal.element?.removeAttribute('title');

  terminal.options.linkHandler = { activate, hover, leave };
  terminal.loadAddon(new WebLinksAddon(activate, { hover, leave }));
}
