import { memo } from 'react';
import { useColouredLines } from '../ui/Code.tsx';

const CHANGES: Record<string, string> = { '+': 'added', '-': 'removed', ' ': 'kept' };

export const Diff = memo(({ text, path }: { text: string; path: string }) => {
  const lines = text.replace(/\n$/, '').split('\n');
  const code = lines.map((line) => (CHANGES[line.charAt(0)] ? line.slice(1) : '')).join('\n');
  const coloured = useColouredLines(code, { path });
  return (
    <pre className="diff">
      {lines.map((line, index) => {
        const change = CHANGES[line.charAt(0)];
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: lines never move.
          <span key={index} data-change={change ?? 'heading'}>
            <span className="diff-sign">{change && line[0]}</span>
            <span>{change ? coloured[index] : line}</span>
          </span>
        );
      })}
    </pre>
  );
});

export function DiffSize({ diff }: { diff: string }) {
  return (
    <span className="diff-size">
      <span data-tone="success">+{diff.match(/^\+(?!\+\+ )/gm)?.length ?? 0}</span>{' '}
      <span data-tone="failure">−{diff.match(/^-(?!-- )/gm)?.length ?? 0}</span>
    </span>
  );
}
