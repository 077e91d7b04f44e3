// The process that starts gits for the server. It ends once the server has disconnected and its gits have ended.

import { type GitRun, runHere } from './run.ts';

process.title = 'paddock-git';
const send = (message: object) => process.send?.(message, () => {});
process.on('message', async ({ id, run }: { id: number; run: GitRun }) => send({ id, result: await runHere(run) }));
send({});
