import { Paperclip, X } from 'lucide-react';
import type { KeyboardEvent } from 'react';
import { useDevice } from '../app/context.ts';
import { chooseFiles } from '../pane/upload.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { TextBox } from '../ui/TextBox.tsx';
import { changePrompt, dropPrompt, type Prompt } from './state.ts';

interface Props {
  prompt: Prompt;
  /** Among several. */
  number: number | null;
  placeholder: string;
  readOnly: boolean;
  onFiles(files: File[]): void;
}

export function PromptField({ prompt, number, placeholder, readOnly, onFiles }: Props) {
  const { key, text, attachments } = prompt;
  // A phone has no Shift+Enter, so there Enter starts a line.
  const phone = useDevice(({ phone }) => phone);
  const keys = phone && { enterKeyHint: 'enter' as const, onKeyDown: (_: KeyboardEvent) => {} };
  const take = (event: { preventDefault(): void }, { files }: DataTransfer) => {
    if (files.length === 0) return;
    event.preventDefault();
    onFiles([...files]);
  };
  return (
    <div className="new-prompt">
      <TextBox
        aria-label={number ? `Prompt ${number}` : 'Prompt'}
        autoFocus={number === null || number === 1 || text === ''}
        placeholder={placeholder}
        readOnly={readOnly}
        value={text}
        onChange={({ target }) => changePrompt(key, () => ({ text: target.value }))}
        onPaste={(event) => take(event, event.clipboardData)}
        onDrop={(event) => take(event, event.dataTransfer)}
        {...keys}
      />
      <div className="new-prompt-tools">
        <IconButton icon={Paperclip} label="Attach an image or a file" onClick={() => chooseFiles(onFiles)} />
        {number && <IconButton icon={X} label={`Leave out prompt ${number}`} onClick={() => dropPrompt(prompt)} />}
      </div>
      {attachments.length > 0 && (
        <div className="new-attachments">
          {attachments.map(({ name, path }) => (
            <button
              key={path}
              type="button"
              className="button"
              aria-label={`Leave out ${name}`}
              onClick={() =>
                changePrompt(key, () => ({ attachments: attachments.filter((each) => each.path !== path) }))
              }
            >
              <span className="truncate">{name}</span>
              <X />
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
