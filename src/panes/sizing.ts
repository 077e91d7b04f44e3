import type { Viewport } from '../protocol/contract/views.ts';

export interface SizeClaim {
  viewport: Viewport;
  /** Higher for a client that controlled the pane more recently, and 0 for one that never did. */
  lastControl: number;
  inControl: boolean;
}

/**
 * The view whose size a pane takes: that of the client that last controlled it, among those that show it, or else the
 * first desktop. A phone counts only while it is in control. A `pinned` size holds until some client takes control.
 */
export function chooseSizer<Claim extends SizeClaim>(claims: Claim[], pinned: boolean): Claim | undefined {
  if (pinned) return undefined;
  return claims
    .filter(
      ({ viewport: { size, role }, inControl }) => size && (role === 'desktop' || (role === 'phone' && inControl)),
    )
    .sort((a, b) => b.lastControl - a.lastControl)[0];
}
