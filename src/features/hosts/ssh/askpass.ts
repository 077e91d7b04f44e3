// ssh has no terminal here, so it puts each question to a program. This one brings it to the server, over a socket.

import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { quote } from 'shlex';
import type { Environment } from '../../../platform/programs.ts';
import { withSocketAddress } from '../../../platform/unix-socket.ts';
import type { Asking } from '../route.ts';

const CLIENT = `
const socket = require('net').connect('ask');
socket.write(JSON.stringify([process.argv[1], process.env.SSH_ASKPASS_PROMPT]) + '\\n');
process.exitCode = 1;
socket.on('data', () => (process.exitCode = 0)).on('error', () => {}).pipe(process.stdout);`;

/** Gives what `ssh` needs in its environment in order to ask, until `close`. */
export async function takeQuestions(folder: string, ask: Asking['ask']): Promise<{ env: Environment; close(): void }> {
  const [program, socket] = [join(folder, 'askpass'), join(folder, 'ask')];
  const script = `#!/bin/sh\ncd ${quote(folder)} && exec ${quote(process.execPath)} --input-type=commonjs -e ${quote(CLIENT)} -- "$1"\n`;
  writeFileSync(program, script, { mode: 0o700 });
  rmSync(socket, { force: true });
  const over = new AbortController();
  const server = createServer((client) => {
    const gone = new AbortController();
    client.on('error', () => {}).on('close', () => gone.abort());
    over.signal.addEventListener('abort', () => client.destroy());
    let heard = '';
    client.setEncoding('utf8').on('data', async (piece) => {
      heard += piece;
      if (!heard.endsWith('\n')) return;
      const [text, kind]: [string, string | null] = JSON.parse(heard);
      const answer = await ask({ text: text.trim(), secret: !kind && !/\(yes\/no|type 'yes'/.test(text) }, gone.signal);
      client.end(answer === null ? '' : `${answer}\n`);
    });
  });
  withSocketAddress(socket, (address) => server.listen(address));
  await once(server, 'listening');
  return {
    env: { SSH_ASKPASS: program, SSH_ASKPASS_REQUIRE: 'force' },
    close() {
      over.abort();
      server.close();
    },
  };
}
