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
  id: string;
  /** As the list has it. An address can name one that is not in the list. */
  listed: Conversation | undefined;
  match: Match | undefined;
  onPinned(now: Conversation | null): void;
  onClose(): void;
}

export function Reader({ id, listed, match, onPinned, onClose }: Props) {
  const reading = useTranscript({ conversation: id, around: match?.position });
  const conversation = listed ?? reading?.conversation;
  const scroller = useRef<HTMLElement>(null);
  const title = conversation ? printable(conversation.title) || 'Untitled' : 'Conversation';
  return (
    <article className="reader" aria-label={title}>
      <div className="reader-heading">
        <IconButton icon={List} label="Back to the list" onClick={onClose} />
        <div className="reader-title">
          <h2 className="truncate" title={title}>
            {title}
          </h2>
          <p className="history-line caption">
            {conversation && <Facts conversation={conversation} agent place="path" />}
          </p>
        </div>
        {conversation && <Actions conversation={conversation} onPinned={onPinned} />}
      </div>
      {reading?.conversation ? (
        <TranscriptView reading={reading} scroller={scroller} match={match} />
      ) : (
        <Failure>{reading?.error}</Failure>
      )}
    </article>
  );
}
