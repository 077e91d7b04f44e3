import { messageOf } from '../../protocol/errors.ts';
import type { QuotaAnswer, RunCli } from '../adapter.ts';
import { leftOf, quotaOf, quotaWindow, unavailable } from '../quota.ts';
import { list, number, text } from '../signals/payload.ts';

export async function askQuota(run: RunCli): Promise<QuotaAnswer> {
  let usage: unknown;
  try {
    usage = JSON.parse(await run(['usage', '--json']));
  } catch (error) {
    if (/invalid choice|unrecognized arguments/.test(messageOf(error)))
      return unavailable('This version cannot tell its quota.');
    if (!messageOf(error).includes('No account usage available')) throw error;
    return unavailable('It is not signed in, its provider has no quota, or asking failed. Hermes does not say which.');
  }
  const windows = list(usage, 'windows').flatMap((window) =>
    quotaWindow(text(window, 'label') ?? 'Limit', leftOf(number(window, 'used_percent')), text(window, 'resets_at')),
  );
  return quotaOf(windows, text(usage, 'plan'), text(usage, 'unavailable_reason'));
}
