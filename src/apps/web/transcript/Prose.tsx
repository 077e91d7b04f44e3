import { lazy, Suspense } from 'react';

const Source = ({ text }: { text: string }) => <pre className="card-text">{text}</pre>;

// A plan can be approved at once, so the source stands in while the renderer loads, or if it does not.
const Markdown = lazy(() =>
  import('./Markdown.tsx').then(
    ({ Markdown }) => ({ default: ({ text }: { text: string }) => <Markdown text={text} /> }),
    () => ({ default: Source }),
  ),
);

/** An agent's Markdown, outside a conversation. */
export function Prose({ text, className = '' }: { text: string; className?: string }) {
  return (
    <div className={`prose ${className}`}>
      <Suspense fallback={<Source text={text} />}>
        <Markdown text={text} />
      </Suspense>
    </div>
  );
}
