/** For `Reading.unknown`: gives back each kind of record that is not one of these, which white space separates. */
export function otherThan(kinds: string): (kind: string | undefined) => string | undefined {
  const known = new Set(kinds.trim().split(/\s+/));
  return (kind = 'no type') => (known.has(kind) ? undefined : kind);
}
