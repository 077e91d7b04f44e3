import { CloseFooter } from '../elements.tsx';

const KEYS = {
  'Next file, previous file': 'n p',
  'Next line, previous line': 'j k',
  'Extend the selection': 'J K',
  'The old side, the new side': 'h l',
  'Next hunk, previous hunk': '] [',
  'Comment on the selection': 'c',
  'Mark as viewed, and go on': 'v',
  'Show the whole file': 'w',
  'Stage or unstage the hunk, the file': 's S',
  'Discard the hunk, the file': 'x X',
  'Undo the discard': 'z',
  'Send the comments': 'r',
  'Merge the task, and go on': 'm',
  'Next ready task, previous ready task': 'N P',
};

export function KeySheet({ close }: { close(): void }) {
  return (
    <form className="shortcut-columns" onSubmit={(event) => event.preventDefault()}>
      <h2>Keys of a review</h2>
      <dl>
        {Object.entries(KEYS).map(([does, keys]) => (
          <div key={does}>
            <dt>{does}</dt>
            <dd>
              <kbd>{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
      <CloseFooter close={close} />
    </form>
  );
}
