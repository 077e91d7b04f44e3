import { useState } from 'react';
import type { Device } from '../../../protocol/host.ts';
import { useHostSession } from '../app/context.ts';
import { clockTime, useNow } from '../ui/Age.tsx';
import { Failure } from '../ui/Failure.tsx';
import { useSubmit } from '../ui/submit.ts';

/** Scanners need this many light modules around a code. */
const MARGIN = 4;

function QrCode({ rows }: { rows: boolean[][] }) {
  const side = rows.length + 2 * MARGIN;
  const modules = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x + MARGIN} ${y + MARGIN}h1v1h-1z` : '')));
  return (
    <svg role="img" aria-label="QR code of the link" viewBox={`0 0 ${side} ${side}`} shapeRendering="crispEdges">
      <rect width={side} height={side} fill="#fff" />
      <path d={modules.join('')} fill="#000" />
    </svg>
  );
}

interface Link {
  url: string;
  code: string;
  expiresAt: string;
  qr: boolean[][];
  rights: Device['rights'];
  /** The devices that there were before it. */
  known: string[];
}

export function Pairing({ devices }: { devices: Device[] }) {
  const { api } = useHostSession().appWindow.local.client;
  const [link, setLink] = useState<Link>();
  const { error, submit } = useSubmit();
  const now = useNow(5000);
  const pair = (rights: Device['rights']) =>
    submit(async () =>
      setLink({ ...(await api.devices.pair({ rights })), rights, known: devices.map(({ id }) => id) }),
    );
  const paired = link && devices.find(({ id }) => !link.known.includes(id));
  // It works once, so it must not come back if that device is revoked.
  if (paired) setLink(undefined);
  return (
    <>
      <div className="setting">
        <p>A device with full rights can run any command here.</p>
        <div className="setting-actions">
          <button type="button" className="button" onClick={pair('observe')}>
            Pair an observer
          </button>
          <button type="button" className="button primary" onClick={pair('full')}>
            Pair a device
          </button>
        </div>
      </div>
      <Failure>{error}</Failure>
      {link && Date.parse(link.expiresAt) > now && (
        <div className="pairing">
          <QrCode rows={link.qr} />
          <div>
            <p>
              Scan this, open the link there, or enter the code <strong>{link.code}</strong>. It gives{' '}
              {link.rights === 'full' ? 'full rights' : 'the right to observe'}, and works once, until{' '}
              {clockTime(link.expiresAt)}.
            </p>
            <code>{link.url}</code>
          </div>
        </div>
      )}
    </>
  );
}
