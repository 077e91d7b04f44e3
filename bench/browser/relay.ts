// The yardstick for the browser: node-pty, ws and xterm.js joined in the plainest way.
// Run with a JSON list of `{ command, cols, rows }`. It prints its address.

import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { spawn } from '@lydell/node-pty';
import { WebSocketServer } from 'ws';

const panes: { command: string[]; cols: number; rows: number }[] = JSON.parse(process.argv[2] ?? '[]');
const asset = (path: string) => readFileSync(createRequire(import.meta.url).resolve(`@xterm/xterm/${path}`));

const PAGE = `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="/xterm.css"><script src="/xterm.js"></script>
<body style="display: flex; flex-wrap: wrap; margin: 0; background: black"><script>
  ${JSON.stringify(panes.map(({ cols, rows }) => ({ cols, rows })))}.forEach((size, index) => {
    const terminal = new Terminal({ ...size, scrollback: 10000, fontSize: 13 });
    terminal.open(Object.assign(document.body.appendChild(document.createElement('div')), { id: 'pane-' + index }));
    const socket = new WebSocket('ws://' + location.host + '/' + index);
    socket.onmessage = ({ data }) => terminal.write(data);
    terminal.onData((data) => socket.send(data));
  });
</script>`;

const FILES: Record<string, [string, string | Buffer]> = {
  '/xterm.js': ['text/javascript', asset('lib/xterm.js')],
  '/xterm.css': ['text/css', asset('css/xterm.css')],
};

const server = createServer(({ url = '' }, response) => {
  const [type, body] = FILES[url] ?? ['text/html', PAGE];
  response.writeHead(200, { 'content-type': type }).end(body);
});

new WebSocketServer({ server }).on('connection', (socket, { url = '', headers }) => {
  const pane = panes[Number(url.slice(1))];
  if (!pane || headers.origin !== `http://127.0.0.1:${(server.address() as AddressInfo).port}`)
    return socket.terminate();
  const [program = '', ...args] = pane.command;
  const pty = spawn(program, args, { cols: pane.cols, rows: pane.rows });
  pty.onData((data) => socket.send(data));
  socket.on('message', (data) => pty.write(`${data}`)).on('error', () => {});
});

server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`));
