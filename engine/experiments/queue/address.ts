import type { RedisOptions } from 'ioredis';

import { InputError, messageOf } from '../../world/problems.js';

const PASSWORD = 'POPULACE_QUEUE_PASSWORD';

/** Where a queue server is. Only `options` holds the password. */
export interface Address {
  /** Fit to print and to type again. */
  shown: string;
  options: Pick<RedisOptions, 'host' | 'port' | 'db' | 'username' | 'password' | 'tls'>;
}

export function parseAddress(text: string): Address {
  try {
    const { protocol, username, password, host, hostname, port, pathname, search, hash } = new URL(text.trim());
    const isSecure = /^(redis|valkey)s:$/.test(protocol);
    if (!(isSecure || /^(redis|valkey):$/.test(protocol)) || !host || search || hash || !/^(\/\d*)?$/.test(pathname))
      throw new TypeError();
    const secret = decodeURIComponent(password) || process.env[PASSWORD];
    // A word alone before the @ is a password, as it is to the server's own client.
    const user = secret ? username : '';
    const name = hostname.replace(/^\[|\]$/g, '');
    return {
      shown: `${protocol}//${user && `${user}@`}${host}${pathname}`,
      options: {
        ...{ host: name, port: +(port || 6379), db: +pathname.slice(1) },
        username: decodeURIComponent(user) || undefined,
        password: secret || decodeURIComponent(username) || undefined,
        tls: isSecure ? { servername: /^[\d.]+$|:/.test(name) ? undefined : name } : undefined,
      },
    };
  } catch {
    // The text is not repeated, since any part of it may be a password.
    throw new InputError(
      `--queue takes an address such as redis://10.0.0.5:6379, or rediss://… for TLS. Put the password in ${PASSWORD}.`,
    );
  }
}

/** What the server or the network said, and what to do about it. */
export function troubleWith({ shown, options: { password } }: Address, error: unknown): string {
  const said = messageOf(error) || String((error as NodeJS.ErrnoException).code);
  if (/^NOAUTH/.test(said)) return `The queue server at ${shown} wants a password. Set ${PASSWORD}.`;
  if (/^WRONGPASS/.test(said)) return `The queue server at ${shown} refused the password. Set ${PASSWORD} to its own.`;
  const cause = (password ? said.replaceAll(password, '…') : said).replace(/\.$/, '');
  if (/certificate/.test(said))
    return `The queue server at ${shown} is not trusted (${cause}). Name the file of its CA in NODE_EXTRA_CA_CERTS.`;
  return /^(ERR|NOPERM|DENIED|OOM|READONLY|MISCONF)/.test(said)
    ? `The queue server at ${shown} refused a command (${cause}). Check its settings.`
    : `No queue server answers at ${shown} (${cause}). Start Valkey or Redis there, or check the address.`;
}
