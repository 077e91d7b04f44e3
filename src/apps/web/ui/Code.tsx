import { type ReactNode, useEffect, useState } from 'react';
import type { Syntax, Token } from './highlight.ts';

/** Each line of `code`: plain at first, and in colour once its language has loaded. */
export function useColouredLines(code: string, syntax: Syntax): ReactNode[] {
  const [path, name] = 'path' in syntax ? [syntax.path, ''] : ['', syntax.name];
  const [coloured, setColoured] = useState<{ code: string; lines: Token[][] | null }>();
  useEffect(() => {
    if (!path && !name) return;
    let wanted = true;
    import('./highlight.ts')
      .then(({ highlight }) => (wanted ? highlight(code, path ? { path } : { name }) : null))
      // Without its language, as when the page is offline, code is still readable.
      .then(
        (lines) => wanted && setColoured({ code, lines }),
        () => {},
      );
    return () => {
      wanted = false;
    };
  }, [code, path, name]);

  if (coloured?.code !== code || !coloured.lines) return code.split('\n');
  return coloured.lines.map((tokens) =>
    tokens.map(({ text, className }, index) =>
      className ? (
        // biome-ignore lint/suspicious/noArrayIndexKey: tokens never move.
        <span key={index} className={className}>
          {text}
        </span>
      ) : (
        text
      ),
    ),
  );
}

export function Code({ code, syntax }: { code: string; syntax: Syntax }) {
  return <pre className="code">{useColouredLines(code, syntax).flatMap((line) => [line, '\n'])}</pre>;
}
