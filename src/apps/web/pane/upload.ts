import type { Client } from '../../../client/client.ts';
import { LIMITS } from '../../../protocol/limits.ts';

export function chooseFiles(onChosen: (files: File[]) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.onchange = () => onChosen([...(input.files ?? [])]);
  input.click();
}

export function assertUploadable(files: File[]): void {
  const large = files.find(({ size }) => size > LIMITS.pasteBytes);
  if (large) throw new Error(`Not sent: ${large.name} is over the upload limit of 16 MB.`);
}

/** Saves files on the pane's host, which pastes their paths. It needs control. */
export async function upload({ api }: Client, pane: string, files: File[]): Promise<void> {
  assertUploadable(files);
  for (const file of files) {
    await api.panes.upload({ pane, name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
  }
}
