import { WebLinksAddon } from '@xterm/addon-web-links';
import type { IBufferCellPosition, ILink, Terminal } from '@xterm/xterm';
import { IS_APPLE } from '../app/device.ts';
import { type FileLink, pathsIn } from './paths.ts';

export interface Link {
  /** Where it really leads. The text of an OSC 8 link can say anything. */
  address: string;
  open(): void;
}

export interface LinkHandlers {
  openFile(link: FileLink): void;
  /** A tap has no modifier and no tooltip, so it only offers the link. Null for a tap on anything else. */
  tapped(link: Link | null): void;
}

/** How far a path may have wrapped, each way. */
const MOST_WRAPPED_ROWS = 4;

/** A touch that moves further than this is a drag. */
const TAP_PIXELS = 10;

/** The line that runs through a row, with the cell of each of its UTF-16 units. Cells count from 1. */
function lineAt({ buffer: { active }, cols }: Terminal, row: number) {
  let [first, last] = [row - 1, row - 1];
  while (row - first <= MOST_WRAPPED_ROWS && active.getLine(first)?.isWrapped) first--;
  while (last - row < MOST_WRAPPED_ROWS && active.getLine(last + 1)?.isWrapped) last++;
  let text = '';
  const cells: IBufferCellPosition[] = [];
  for (let y = Math.max(0, first); y <= last; y++) {
    for (let x = 0; x < cols; x++) {
      const cell = active.getLine(y)?.getCell(x);
      if (cell?.getWidth()) text += cell.getChars() || ' ';
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return { text, cells };
}

const webLink = (address: string): Link | null =>
  /^https?:\/\//i.test(address) ? { address, open: () => window.open(address, '_blank', 'noopener,noreferrer') } : null;

/** Makes links of OSC 8, plain URLs and `path:line`. A bare click only takes control, so opening needs a modifier. */
export function enableLinks(terminal: Terminal, frame: HTMLElement, handlers: LinkHandlers): void {
  let hovered: Link | null = null;
  const hover = (link: Link | null) => {
    hovered = link;
    if (link) terminal.element?.setAttribute('title', `${link.address}\n${IS_APPLE ? '⌘' : 'Ctrl'}-click to open`);
    else terminal.element?.removeAttribute('title');
  };
  const behaviour = (linkOf: (text: string) => Link | null) => ({
    activate: (event: MouseEvent, text: string) =>
      void ((IS_APPLE ? event.metaKey : event.ctrlKey) && linkOf(text)?.open()),
    hover: (_: MouseEvent, text: string) => hover(linkOf(text)),
    leave: () => hover(null),
  });

  const web = behaviour(webLink);
  terminal.options.linkHandler = web;
  terminal.loadAddon(new WebLinksAddon(web.activate, web));
  terminal.registerLinkProvider({
    provideLinks(row, provide) {
      const { text, cells } = lineAt(terminal, row);
      provide(
        pathsIn(text).map(
          ({ path, line, start, end }): ILink => ({
            text: text.slice(start, end),
            range: { start: cells[start] as IBufferCellPosition, end: cells[end - 1] as IBufferCellPosition },
            ...behaviour((address) => ({ address, open: () => handlers.openFile({ path, line }) })),
          }),
        ),
      );
    },
  });

  let down: PointerEvent | undefined;
  frame.addEventListener('pointerdown', (event) => {
    down = event;
  });
  frame.addEventListener('pointerup', ({ pointerType, clientX, clientY }) => {
    if (pointerType !== 'touch' || !down || Math.hypot(clientX - down.clientX, clientY - down.clientY) > TAP_PIXELS)
      return;
    // xterm.js looks for a link only under a moving mouse. This event does not bubble to where the program would hear of it.
    frame.querySelector('.xterm-screen')?.dispatchEvent(new MouseEvent('mousemove', { clientX, clientY }));
    handlers.tapped(hovered);
  });
}
