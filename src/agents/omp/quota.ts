import type { QuotaAnswer, RunCli } from '../adapter.ts';
import { quotaOf, quotaWindow, SIGNED_OUT } from '../quota.ts';
import { list, number, text } from '../signals/payload.ts';

export async function askQuota(run: RunCli): Promise<QuotaAnswer> {
  const usage: unknown = JSON.parse(await run(['usage', '--json', '--redact']));
  const reports = list(usage, 'reports');
  if (reports.length + list(usage, 'accountsWithoutUsage').length === 0) return SIGNED_OUT;
  const windows = reports.flatMap((report) =>
    list(report, 'limits').flatMap((limit) => {
      const used = number(limit, 'amount.usedFraction');
      const remaining = number(limit, 'amount.remainingFraction') ?? (used === undefined ? undefined : 1 - used);
      const label = `${text(report, 'provider')}: ${text(limit, 'label') ?? text(limit, 'id')}`;
      return quotaWindow(label, remaining, number(limit, 'window.resetsAt'));
    }),
  );
  return quotaOf(windows, undefined, 'None of its accounts reports a limit.');
}
