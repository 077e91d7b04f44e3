import type { Target } from './figure.ts';

function against(text: string, name: string, holds: (ours: number, theirs: number) => boolean): Target {
  return {
    text,
    met: ({ paddock = Number.NaN, [name]: theirs }) => (theirs === undefined ? undefined : holds(paddock, theirs)),
  };
}

function againstEveryPeer(text: string, holds: (ours: number, theirs: number) => boolean): Target {
  return {
    text,
    met({ paddock = Number.NaN, ...peers }) {
      const values = Object.values(peers);
      return values.length === 0 ? undefined : values.every((theirs) => holds(paddock, theirs));
    },
  };
}

export const atMost = (factor: number, name: string) =>
  against(`≤ ${factor} × ${name}`, name, (ours, theirs) => ours <= factor * theirs);

export const atMostPlus = (factor: number, name: string, ms: number) =>
  against(`≤ ${factor} × ${name} + ${ms} ms`, name, (ours, theirs) => ours <= factor * theirs + ms);

export const atMostBetterPeer = (factor: number, written = `${factor}`) =>
  againstEveryPeer(`≤ ${written} × the better peer`, (ours, theirs) => ours <= factor * theirs);

export const atLeastBetterPeer = (factor: number) =>
  againstEveryPeer(`≥ ${factor} × the better peer`, (ours, theirs) => ours >= factor * theirs);

export const below = (limit: number): Target => ({
  text: `< ${limit}`,
  met: ({ paddock = Number.NaN }) => paddock < limit,
});

export const none: Target = { text: 'none', met: ({ paddock }) => paddock === 0 };

export const allOf = (...targets: Target[]): Target => ({
  text: targets.map(({ text }) => text).join(' and '),
  met(values) {
    const verdicts = targets.map((target) => target.met(values));
    return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
  },
});
