// Runs inside a remote sandbox. As `serve` it holds the command, whatever becomes of the connection. As `start` or
// `join` it is one connection's way to that, and says first whether there is one.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { serve } from './serve.ts';

const SOCKET = 'resident';

const [, program = '', mode] = process.argv;
process.chdir(import.meta.dirname);
// An agent that ends every `node` must not end its own terminal.
process.title = 'paddock-resident';

if (mode === 'serve') await serve(SOCKET);
else {
  if (mode === 'start') {
    const words = ['--v8-pool-size=1', '--max-semi-space-size=1', program, 'serve'];
    const resident = spawn(process.execPath, words, { detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
    await once(resident.stdout, 'readable');
  }
  const socket = connect(SOCKET, () => {
    process.stdout.write('+');
    process.stdin.pipe(socket).pipe(process.stdout);
  });
  socket.on('error', () => socket.bytesRead === 0 && process.stdout.write('-'));
  socket.on('close', () => process.stdout.write('', () => process.exit(0)));
}
