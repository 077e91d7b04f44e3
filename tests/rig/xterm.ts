import headless from '@xterm/headless';
import { configureXterm, XTERM_OPTIONS } from '../../src/protocol/xterm/configure.ts';

/** The browser's terminal, set up as the browser does, with no display. */
export function createXterm(size) {
  const terminal = new headless.Terminal({ ...XTERM_OPTIONS, ...size, logLevel: 'off' });
  configureXterm(terminal);
  return terminal;
}

export const written = (terminal, data = '') => new Promise((resolve) => terminal.write(data, resolve));

/** The rows that are showing, or with `history` all of them, without blanks at their ends. */
export function rowsOf(terminal, { history = false } = {}) {
  const { active } = terminal.buffer;
  const first = history ? 0 : active.baseY;
  return Array.from({ length: active.baseY + terminal.rows - first }, (_, row) =>
    active
      .getLine(first + row)
      .translateToString(true)
      .trimEnd(),
  );
}

export const textOf = (terminal, options = {}) => rowsOf(terminal, options).join('\n').trimEnd();

/** Shows a pane through the API as a browser does. `events` lists what the view was told. */
export function showInXterm(client, pane, viewport = {}) {
  const terminal = createXterm({ cols: 80, rows: 24 });
  const events = [];
  const view = client.openView(
    pane.id,
    { role: 'desktop', size: null, ...viewport },
    {
      output: (bytes, shown) => terminal.write(Buffer.from(bytes), shown),
      event(event) {
        events.push(event);
        if (event.type === 'reset') terminal.resize(event.size.cols, event.size.rows);
      },
    },
  );
  return {
    terminal,
    view,
    events,
    text: (options) => textOf(terminal, options),
    type: (text) => view.write(Buffer.from(text)),
  };
}
