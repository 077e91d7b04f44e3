import type { DialogRequest } from '../app/host-session.ts';
import { NewBox } from '../new/NewBox.tsx';
import { RestoreForm } from '../restore/RestoreForm.tsx';
import { FolderPicker } from './FolderPicker.tsx';
import { Palette } from './Palette.tsx';
import { PromptForm } from './PromptForm.tsx';
import { ShortcutSheet } from './ShortcutSheet.tsx';

export function Content({ request, close }: { request: DialogRequest; close(): void }) {
  if (request.type === 'palette') return <Palette only={request.source} close={close} />;
  if (request.type === 'prompt') return <PromptForm panes={request.panes} close={close} />;
  if (request.type === 'restore') return <RestoreForm close={close} />;
  if (request.type === 'new') return <NewBox close={close} />;
  return request.type === 'shortcuts' ? <ShortcutSheet close={close} /> : <FolderPicker close={close} />;
}
