/**
 * A long wait, which a test can shorten: `PADDOCK_TEST_HURRY=heartbeat:10` makes the one of that name ten times as
 * short, and leaves the others as they are.
 */
export function hurried(name: string, ms: number): number {
  const [wanted, factor] = process.env.PADDOCK_TEST_HURRY?.split(':') ?? [];
  return wanted === name ? ms / Number(factor) : ms;
}
