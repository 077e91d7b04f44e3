import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** A stand-in for Codex's sign-in service, where the user has already entered the code. Gives its host and port. */
export async function startIssuer(access_token) {
  const claims = { 'https://api.openai.com/auth': { chatgpt_account_id: 'account', chatgpt_plan_type: 'plus' } };
  const answers = {
    '/api/accounts/deviceauth/usercode': { device_auth_id: 'device', user_code: 'ABCD-1234', interval: '0' },
    '/api/accounts/deviceauth/token': { authorization_code: 'code', code_challenge: 'a', code_verifier: 'b' },
    '/backend-api/wham/accounts/check': {
      accounts: [
        { id: 'account', workspace_backend_origin: 'https://model.test', account_routing_override: 'NO_CONSTRAINT' },
      ],
    },
    '/oauth/token': {
      access_token,
      refresh_token: 'refresh',
      id_token: [{ alg: 'none' }, claims, ''].map(encoded).join('.'),
    },
  };
  const server = createServer(({ url }, response) =>
    response
      .writeHead(answers[url] ? 200 : 404, { 'content-type': 'application/json' })
      .end(JSON.stringify(answers[url])),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `localhost:${server.address().port}`;
}
