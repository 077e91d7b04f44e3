// Gives each prompt to an agent of its own, all at once, and prints their replies. The agents take turns.
//   node fan-out.mjs claude,codex "Explain src/server" "Explain src/client"

import { connect } from 'paddock';
import { ask } from './ask.mjs';

const [agentList, ...prompts] = process.argv.slice(2);
if (!agentList || prompts.length === 0) {
  console.error('Usage: node fan-out.mjs AGENT[,AGENT…] PROMPT…');
  process.exit(2);
}
const agents = agentList.split(',');
const paddock = await connect({ label: 'the fan-out example' });

const results = await Promise.allSettled(
  prompts.map(async (prompt, index) => {
    const pane = await paddock.api.panes.create({ cwd: process.cwd(), agent: agents[index % agents.length] });
    const reply = await ask(paddock, pane, prompt);
    // After a failure the pane stays, to be looked at.
    await paddock.api.panes.stop({ pane: pane.id });
    return reply;
  }),
);
await paddock.close();

for (const [index, result] of results.entries()) {
  const outcome = result.status === 'fulfilled' ? result.value : `Failed: ${result.reason.message}`;
  console.log(`## ${prompts[index]}\n\n${outcome}\n`);
  if (result.status === 'rejected') process.exitCode = 1;
}
