// An MCP server on stdio whose one tool, `deploy`, asks the user to fill in a form.

import { createInterface } from 'node:readline';

const FORM = {
  message: 'Which region should it go to?',
  requestedSchema: { type: 'object', properties: { region: { type: 'string', enum: ['north', 'south'] } } },
};
const TOOL = { name: 'deploy', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } };

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

let call;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'forms', version: '1' };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === 'tools/list') send({ id, result: { tools: [TOOL] } });
  else if (method === 'tools/call') {
    call = id;
    send({ id: 'form', method: 'elicitation/create', params: FORM });
  } else if (id === 'form') send({ id: call, result: { content: [{ type: 'text', text: JSON.stringify(result) }] } });
  else if (id !== undefined) send({ id, result: {} });
}
