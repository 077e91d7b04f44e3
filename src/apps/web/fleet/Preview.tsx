import { Terminal } from '@xterm/xterm';
import { useEffect, useRef, useState } from 'react';
import type { Pane } from '../../../protocol/pane.ts';
import { configureXterm, XTERM_OPTIONS } from '../../../protocol/xterm/configure.ts';
import { useDevice, useHostSession } from '../app/context.ts';
import { spareMoment } from '../app/idle.ts';
import { colorOptions, fontOptions } from '../xterm/appearance.ts';
import { openTerminal } from '../xterm/open.ts';

const ROWS = 13;
const FONT_SIZE = 10;

/** The last rows of a pane that have text, live. It never sizes the pane, and costs nothing while it is out of sight. */
export function Preview({ pane: { id, cols } }: { pane: Pane }) {
  const { client } = useHostSession();
  const element = useRef<HTMLDivElement>(null);
  const scheme = useDevice(({ scheme }) => scheme);
  const visible = useDevice(({ visible }) => visible);
  const [near, setNear] = useState(false);

  useEffect(() => {
    const container = element.current as HTMLElement;
    const observer = new IntersectionObserver((entries) => setNear(entries.at(-1)?.isIntersecting ?? false), {
      root: container.closest('.fleet-groups'),
      rootMargin: '300px',
    });
    observer.observe(container);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (!near || !visible) return;
    let stop: (() => void) | undefined;
    let wanted = true;
    void spareMoment({ inSight: true }).then(() => {
      if (!wanted) return;
      const size = { cols, rows: ROWS };
      const terminal = new Terminal({
        ...XTERM_OPTIONS,
        ...fontOptions(),
        ...colorOptions(scheme),
        ...size,
        fontSize: FONT_SIZE,
        scrollback: 0,
      });
      configureXterm(terminal);
      openTerminal(terminal, element.current as HTMLElement);
      const view = client.openView(
        id,
        { role: 'preview', size, rows: { left: 0, top: 0, cursor: false, compact: true } },
        {
          output: (bytes, shown) => terminal.write(bytes, shown),
          event: () => {},
        },
      );
      stop = () => {
        view.close();
        terminal.dispose();
      };
    });
    return () => {
      wanted = false;
      stop?.();
    };
  }, [client, id, cols, scheme, near, visible]);

  return <div ref={element} className="preview" inert />;
}
