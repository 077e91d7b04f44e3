import type { ColorScheme } from '../protocol/colors.ts';
import type { Api } from '../protocol/contract/index.ts';
import { PaddockError } from '../protocol/errors.ts';

interface MoveRequest {
  pane: string;
  /** The project's directory where it goes. By default, the same one under that home. */
  directory?: string | undefined;
  scheme?: ColorScheme;
  progress?(sent: number, total: number): void;
}

/** Copies an agent's branch, uncommitted files and conversation, and resumes it. Nothing changes where it was. */
export async function moveAgent(from: Api, to: Api, { pane, directory, scheme, progress }: MoveRequest) {
  const traveller = await from.transfer.describe({ pane });
  const arrival = { traveller, directory: directory ?? traveller.project };
  const manifest = await from.transfer.pack({ pane, ...(await to.transfer.expect(arrival)) });
  const total = manifest.parts.reduce((sum, { bytes }) => sum + bytes, 0);
  let sent = 0;
  for (const [part, { bytes: size }] of manifest.parts.entries()) {
    let offset = 0;
    do {
      const { bytes } = await from.transfer.read({ part, offset });
      if (bytes.length === 0 && size > 0)
        throw new PaddockError('refused', 'The transfer ended early. Nothing was moved.');
      await to.transfer.write({ part, offset, bytes });
      offset += bytes.length;
      sent += bytes.length;
      progress?.(sent, total);
    } while (offset < size);
  }
  return { ...(await to.transfer.unpack({ ...arrival, manifest, scheme })), notes: manifest.notes };
}
