// Pieces for turning a CLI's account of its quota into Paddock's.

import type { QuotaWindow } from '../protocol/contract/usage.ts';
import type { QuotaAnswer } from './adapter.ts';

/** No window where the CLI gave no figure. `resets` is a date, or milliseconds since the epoch. */
export function quotaWindow(label: string, remaining: number | undefined, resets?: string | number): QuotaWindow[] {
  if (remaining === undefined) return [];
  return [
    { label, remaining: Math.min(1, Math.max(0, remaining)), resetsAt: resets ? new Date(resets).toJSON() : null },
  ];
}

export const leftOf = (usedPercent: number | undefined): number | undefined =>
  usedPercent === undefined ? undefined : (100 - usedPercent) / 100;

export const unavailable = (reason: string): QuotaAnswer => ({ status: 'unavailable', reason });

export const SIGNED_OUT: QuotaAnswer = { status: 'signed-out', reason: null };

export const quotaOf = (windows: QuotaWindow[], plan?: string, whyNone = 'It reports no limits.'): QuotaAnswer =>
  windows.length > 0 ? { status: 'ok', plan: plan ?? null, windows } : unavailable(whyNone);
