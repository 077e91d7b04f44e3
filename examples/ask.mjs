/**
 * Prompts the agent in a pane, and gives its reply once the turn is over. What the agent asks on the way is left for a
 * person to answer.
 * @param {import('paddock').Paddock} paddock
 * @param {import('paddock').Pane} pane
 * @param {string} prompt
 */
export async function ask({ api, insist }, { id, name, cwd }, prompt) {
  // A prompt is never sent twice. Waiting is safe to repeat, so that goes on through a restart of the server.
  const { ticket } = await api.prompts.submit({ pane: id, bytes: prompt, queue: true });
  let ended = await insist(() => api.prompts.wait({ ticket }));
  if (ended.state === 'blocked') {
    console.error(`${name} needs you: see \`paddock inbox\`.`);
    ended = await insist(() => api.panes.wait({ pane: id, until: { states: ['done', 'idle', 'failed'] } }));
  }
  if (ended.state === 'failed') throw new Error(`The turn in ${name} failed: ${ended.message ?? ended.reason}`);
  if (ended.reason === 'interrupted') throw new Error(`The turn in ${name} was interrupted.`);
  const { reply } = await insist(() => api.agentTools.lastReply({ path: cwd, pane: id }));
  return reply ?? '';
}
