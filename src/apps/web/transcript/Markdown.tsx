import { Image, Square, SquareCheck } from 'lucide-react';
import { Component, memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Code } from '../ui/Code.tsx';
import './prose.css';

const PLUGINS = [remarkGfm];

/** Quotes, lists or emphasis as deep as this take seconds to parse, and nobody meant them. */
const DEEPLY_NESTED = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){32}|\*{200}/m;

/** The tooltip gives the real address. Anything but a web address, such as a path, is only text. */
function Link({ href = '', children }: { href?: string; children?: ReactNode }) {
  if (!/^https?:\/\//i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children || href}
    </a>
  );
}

const COMPONENTS: Components = {
  a: Link,
  h1: 'h3',
  h2: 'h3',
  // Fetching an image would tell its server that the log was read.
  img: ({ src, alt }) => (
    <Link href={String(src)}>
      <Image />
      {alt || 'Image'}
    </Link>
  ),
  input: ({ checked }) =>
    checked ? <SquareCheck role="img" aria-label="Done" /> : <Square role="img" aria-label="To do" />,
  pre({ node }) {
    const [code] = node?.children ?? [];
    if (code?.type !== 'element') return null;
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
    const name = String(code.properties.className ?? '').replace('language-', '');
    return <Code code={text.replace(/\n$/, '')} syntax={{ name }} />;
  },
};

/** Text that overflows the parser's stack is shown as it is, and does not take the page down. */
class PlainOnFailure extends Component<{ text: string; children: ReactNode }> {
  override state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  override render() {
    return this.state.failed ? <pre>{this.props.text}</pre> : this.props.children;
  }
}

/** HTML in the text stays text. */
export const Markdown = memo(({ text }: { text: string }) =>
  DEEPLY_NESTED.test(text) ? (
    <pre>{text}</pre>
  ) : (
    <PlainOnFailure text={text}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </PlainOnFailure>
  ),
);
