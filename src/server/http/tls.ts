import { X509Certificate } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import type { RequestListener, Server } from 'node:http';
import { createServer } from 'node:https';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { createSecureContext } from 'node:tls';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Serving } from '../../protocol/host.ts';

type Files = NonNullable<Serving['tls']>;

function readFiles({ cert, key }: Files) {
  try {
    const contents = { cert: readFileSync(cert), key: readFileSync(key) };
    createSecureContext(contents);
    return contents;
  } catch (error) {
    throw new PaddockError(
      'invalid',
      `${cert} and ${key} are no certificate and key in PEM that match (${messageOf(error)}).`,
    );
  }
}

/** A name for this machine that its certificate vouches for. */
export function certifiedName(files: Files, listen: string): string {
  const certificate = new X509Certificate(readFiles(files).cert);
  const named = [...(certificate.subjectAltName ?? '').matchAll(/(?:DNS|IP Address):([\w.:-]+)/g)].map(
    ([, name = '']) => name,
  );
  const name = [listen, hostname(), ...named].find((each) =>
    isIP(each) ? certificate.checkIP(each) : certificate.checkHost(each),
  );
  if (!name) throw new PaddockError('invalid', 'The certificate names no single host. Say which with --public-url.');
  return name;
}

/** It takes up a certificate that has been renewed in place. */
export function secureServer(files: Files): (handle: RequestListener) => Server {
  const contents = readFiles(files);
  return (handle) => {
    let loadedAt = statSync(files.cert).mtimeMs;
    const server = createServer(contents, handle);
    return server.prependListener('connection', () => {
      try {
        const changedAt = statSync(files.cert).mtimeMs;
        if (changedAt !== loadedAt) server.setSecureContext(readFiles(files));
        loadedAt = changedAt;
      } catch {
        // Half-way through a renewal, the old one still serves.
      }
    });
  };
}
