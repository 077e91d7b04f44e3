import { ChevronRight, CircleAlert, CircleX } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Block } from '../../../client/blocks.ts';
import type { Message } from '../../../protocol/conversation.ts';
import { printable, printableLines } from '../../../protocol/text.ts';
import { Diff, DiffSize } from './Diff.tsx';
import { LongText, type Unfolding } from './LongText.tsx';
import { Markdown } from './Markdown.tsx';
import { markdownPiecesOf } from './pieces.ts';

/** How much of a block shows. Only tool calls and thinking fold. */
export type Extent = 'folded' | 'open' | 'whole';

interface Props {
  block: Block;
  extent: Extent;
  onExtent(extent: Extent): void;
}

const TIME = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

const Plain = memo(({ text }: { text: string }) => <pre>{text}</pre>);

const gist = (text: string) => printable(printableLines(text.slice(0, 300))).trim();

/** Even on a phone, so it need not be said again under that. */
const fitsSummary = (text: string) => /^.{0,24}$/.test(text);

export function BlockView({ block: { message, result, at }, extent, onExtent }: Props) {
  const unfolding = { whole: extent === 'whole', showWhole: () => onExtent('whole') };
  const fold = (summary: ReactNode, content: ReactNode) => (
    <>
      <button
        type="button"
        className="fold"
        aria-expanded={extent !== 'folded'}
        onClick={() => onExtent(extent === 'folded' ? 'open' : 'folded')}
      >
        <ChevronRight />
        {summary}
      </button>
      {extent !== 'folded' && <div className="unfolded">{content}</div>}
    </>
  );
  if (message.kind === 'call' || message.kind === 'result') {
    const tool = message.kind === 'call' ? { call: message, result } : { result: message };
    return fold(<ToolSummary {...tool} />, <ToolDetail {...tool} {...unfolding} />);
  }

  if (message.kind === 'notice' || message.kind === 'error') {
    return (
      <div className="event" data-tone={message.kind === 'error' ? 'failure' : 'quiet'}>
        {message.kind === 'error' && <CircleAlert role="img" aria-label="Error" />}
        <div>
          <LongText text={message.text} Piece={Plain} {...unfolding} />
        </div>
      </div>
    );
  }

  const prose = (
    <div className="prose">
      <LongText text={message.text} cut={markdownPiecesOf} Piece={Markdown} {...unfolding} />
    </div>
  );
  if (message.kind === 'thinking') {
    return fold(
      <>
        <strong>Thinking</strong>
        <span className="truncate">{extent === 'folded' && gist(message.text)}</span>
      </>,
      prose,
    );
  }
  if (message.kind === 'assistant') {
    return (
      <>
        <p className="unseen">The agent:</p>
        {prose}
      </>
    );
  }
  return (
    <div className="prompt">
      <p className="caption">
        <strong>You</strong> {at && <time dateTime={at}>{TIME.format(new Date(at))}</time>}
      </p>
      {prose}
    </div>
  );
}

interface Tool {
  call?: Extract<Message, { kind: 'call' }>;
  result: Block['result'];
}

function ToolSummary({ call, result }: Tool) {
  return (
    <>
      <strong>{call ? gist(call.tool) : 'Result'}</strong>
      <span className="truncate">{gist((call ?? result)?.text ?? '')}</span>
      {call?.diff && <DiffSize diff={call.diff} />}
      {result?.failed && (
        <span className="outcome" data-tone="failure">
          <CircleX /> failed
        </span>
      )}
    </>
  );
}

function ToolDetail({ call, result, ...unfolding }: Tool & Unfolding) {
  return (
    <>
      {call && !fitsSummary(call.text) && (
        <div className="tool-part">
          <LongText text={call.text} Piece={Plain} {...unfolding} />
        </div>
      )}
      {call?.diff && (
        <div className="tool-part tool-diff">
          <LongText text={call.diff} path={gist(call.text)} Piece={Diff} {...unfolding} />
        </div>
      )}
      <div className="tool-part" data-tone="quiet">
        {result ? <LongText text={result.text || 'No output.'} Piece={Plain} {...unfolding} /> : 'No result.'}
      </div>
    </>
  );
}
