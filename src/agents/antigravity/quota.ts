import { messageOf } from '../../protocol/errors.ts';
import type { QuotaAnswer, RunCli } from '../adapter.ts';
import { quotaOf, quotaWindow, SIGNED_OUT, unavailable } from '../quota.ts';
import { list, number, text } from '../signals/payload.ts';

/** Before this, `/usage` would go to the model as a prompt. */
const FIRST_VERSION = '1.1.11';

const SPANS: Record<string, string> = { '5h': '5 hours', weekly: 'Week' };

async function ask(run: RunCli): Promise<QuotaAnswer> {
  const version = /\d+\.\d+\.\d+/.exec(await run(['--version']))?.[0];
  if (!version || version.localeCompare(FIRST_VERSION, 'en', { numeric: true }) < 0)
    return unavailable(`It takes version ${FIRST_VERSION} or later.`);
  const usage: unknown = JSON.parse(await run(['-p', '/usage', '--output-format', 'json']));
  const error = text(usage, 'error');
  if (error) throw new Error(error);
  const windows = list(usage, 'command.data.groups').flatMap((group) =>
    list(group, 'buckets').flatMap((bucket) => {
      const span = text(bucket, 'window') ?? 'Limit';
      const label = [SPANS[span] ?? span, text(group, 'name') ?? text(group, 'display_name') ?? []].flat().join(', ');
      return quotaWindow(label, number(bucket, 'remaining_fraction'), text(bucket, 'reset_time'));
    }),
  );
  return quotaOf(windows);
}

export const askQuota = (run: RunCli): Promise<QuotaAnswer> =>
  ask(run).catch((error) => (/authentication required/i.test(messageOf(error)) ? SIGNED_OUT : Promise.reject(error)));
