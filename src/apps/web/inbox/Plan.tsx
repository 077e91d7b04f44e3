import { lazy, Suspense } from 'react';
import { spelledOut } from '../../../protocol/text.ts';

const Source = ({ text }: { text: string }) => <pre className="card-text">{text}</pre>;

// A plan can be approved at once, so its source stands in while the renderer loads, or if it does not.
const Markdown = lazy(() =>
  import('../transcript/Markdown.tsx').then(
    ({ Markdown }) => ({ default: ({ text }: { text: string }) => <Markdown text={text} /> }),
    () => ({ default: Source }),
  ),
);

export function Plan({ text }: { text: string }) {
  const shown = spelledOut(text);
  return (
    <div className="card-plan prose">
      <Suspense fallback={<Source text={shown} />}>
        <Markdown text={shown} />
      </Suspense>
    </div>
  );
}
