// What Claude Code tells over its control protocol, with no model turn.

import type { Model } from '../../protocol/contract/agents.ts';
import type { QuotaAnswer, RunCli } from '../adapter.ts';
import { leftOf, quotaOf, quotaWindow, SIGNED_OUT, unavailable } from '../quota.ts';
import { field, list, number, parseJson, text } from '../signals/payload.ts';

export const WITHOUT_EFFECTS = [
  '--no-session-persistence',
  '--strict-mcp-config',
  '--settings',
  '{"disableAllHooks":true}',
];

/** The response to each request, in order. */
async function ask(run: RunCli, ...subtypes: string[]): Promise<unknown[]> {
  const requests = subtypes.map((subtype) => ({ type: 'control_request', request_id: subtype, request: { subtype } }));
  const output = await run(
    ['-p', '--input-format=stream-json', '--output-format=stream-json', '--verbose', ...WITHOUT_EFFECTS],
    {
      input: requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
      until: new RegExp(`^${subtypes.map((subtype) => `(?=[^]*"request_id":"${subtype}".*\\n)`).join('')}`),
    },
  );
  const responses = output.split('\n').map((line) => field(parseJson(line), 'response'));
  return subtypes.map((subtype) => responses.find((response) => text(response, 'request_id') === subtype));
}

export async function listModels(run: RunCli): Promise<Model[]> {
  const [opening] = await ask(run, 'initialize');
  return list(opening, 'response.models').flatMap((model) => {
    const id = text(model, 'value');
    return id ? { id, name: text(model, 'displayName') ?? id } : [];
  });
}

const labelOf = (name: string) =>
  name
    .replace('five_hour', '5 hours')
    .replace('seven_day', 'Week')
    .replace(/_/, ', ')
    .replaceAll('_', ' ')
    .replace('extra, usage', 'Extra usage');

export async function askQuota(run: RunCli): Promise<QuotaAnswer> {
  const [opening, usage] = await ask(run, 'initialize', 'get_usage');
  const [account, error] = [field(opening, 'response.account'), text(usage, 'error')];
  const firstParty = text(account, 'apiProvider') === 'firstParty';
  if (firstParty && text(account, 'tokenSource') === 'none' && !text(account, 'apiKeySource')) return SIGNED_OUT;
  if (error && /unsupported|unknown/i.test(error)) return unavailable('This version cannot tell its quota.');
  if (!field(usage, 'response')) throw new Error(error ?? 'it gave no usage');
  if (!field(usage, 'response.rate_limits_available'))
    return unavailable('Only a subscription login has a quota to show.');
  const limits = field(usage, 'response.rate_limits');
  if (!limits) throw new Error('it could not fetch its limits');
  const windows = Object.entries(limits).flatMap(([name, limit]) =>
    quotaWindow(labelOf(name), leftOf(number(limit, 'utilization')), text(limit, 'resets_at')),
  );
  return quotaOf(windows, text(usage, 'response.subscription_type'));
}
