import { List } from 'lucide-react';
import { useRef } from 'react';
import type { Conversation } from '../../../protocol/conversation.ts';
import { printable } from '../../../protocol/text.ts';
import { type Match, TranscriptView } from '../transcript/TranscriptView.tsx';
import { useTranscript } from '../transcript/use-transcript.ts';
import { Failure } from '../ui/Failure.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Actions } from './Actions.tsx';
import { Facts } from './Facts.tsx';

interface Props {
  conversation: Conversation;
  match: Match | undefined;
  onPinned(now: Conversation | null): void;
  onClose(): void;
}

export function Reader({ conversation, match, onPinned, onClose }: Props) {
  const reading = useTranscript({ conversation: conversation.id, around: match?.position });
  const scroller = useRef<HTMLElement>(null);
  const title = printable(conversation.title) || 'Untitled';
  return (
    <article className="reader" aria-label={title}>
      <div className="reader-heading">
        <IconButton icon={List} label="Back to the list" onClick={onClose} />
        <div className="reader-title">
          <h2 className="truncate" title={title}>
            {title}
          </h2>
          <p className="history-line caption">
            <Facts conversation={conversation} agent place="path" />
          </p>
        </div>
        <Actions conversation={conversation} onPinned={onPinned} />
      </div>
      {reading?.conversation ? (
        <TranscriptView reading={reading} scroller={scroller} match={match} />
      ) : (
        <Failure>{reading?.error}</Failure>
      )}
    </article>
  );
}
