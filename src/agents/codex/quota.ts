import type { QuotaAnswer, RunCli } from '../adapter.ts';
import { leftOf, quotaOf, quotaWindow, SIGNED_OUT, unavailable } from '../quota.ts';
import { field, number, parseJson, text } from '../signals/payload.ts';

const REQUESTS = [
  { id: 'open', method: 'initialize', params: { clientInfo: { name: 'paddock', version: '1' } } },
  { method: 'initialized' },
  { id: 'account', method: 'account/read', params: {} },
  { id: 'limits', method: 'account/rateLimits/read' },
];

function spanOf(minutes: number | undefined): string {
  if (!minutes) return 'Limit';
  if (minutes === 7 * 24 * 60) return 'Week';
  const [amount, unit] = minutes % (24 * 60) === 0 ? [minutes / 24 / 60, 'day'] : [minutes / 60, 'hour'];
  return new Intl.NumberFormat('en', { style: 'unit', unit, unitDisplay: 'long' }).format(amount);
}

export async function askQuota(run: RunCli): Promise<QuotaAnswer> {
  const output = await run(['app-server'], {
    input: REQUESTS.map((request) => `${JSON.stringify(request)}\n`).join(''),
    until: /^(?=[\s\S]*"id":"account".*\n)(?=[\s\S]*"id":"limits".*\n)/,
  });
  const replies = output.split('\n').map(parseJson);
  const [account, limits] = ['account', 'limits'].map((id) => replies.find((reply) => text(reply, 'id') === id));
  if (field(account, 'result.requiresOpenaiAuth') && !field(account, 'result.account')) return SIGNED_OUT;
  const error = text(limits, 'error.message');
  if (error?.includes('authentication required')) return unavailable('Only a ChatGPT login has a quota to show.');
  const main = field(limits, 'result.rateLimits');
  if (!main) throw new Error(error ?? 'it gave no limits');
  const others = Object.values(field(limits, 'result.rateLimitsByLimitId') ?? {}).filter(
    (limit) => text(limit, 'limitId') !== text(main, 'limitId'),
  );
  const windows = [main, ...others].flatMap((limit) =>
    [field(limit, 'primary'), field(limit, 'secondary')].flatMap((window) => {
      const name = limit === main ? '' : `, ${text(limit, 'limitName') ?? text(limit, 'limitId')}`;
      const label = spanOf(number(window, 'windowDurationMins')) + name;
      return quotaWindow(label, leftOf(number(window, 'usedPercent')), 1000 * (number(window, 'resetsAt') ?? 0));
    }),
  );
  return quotaOf(windows, text(main, 'planType'));
}
