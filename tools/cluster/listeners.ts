// What Linux says of the sockets that listen on a port.
import { existsSync, readFileSync } from 'node:fs';

/** 127.0.0.1, as `listenersOf` gives it. */
export const LOOPBACK = '0100007F';

/** The addresses, of IPv4 and IPv6, that listen on a target's port, in the kernel's hexadecimal. */
export function listenersOf(target: string): string[] {
  const port = Number(new URL(target).port).toString(16).toUpperCase().padStart(4, '0');
  // The local address, the remote one, and the state LISTEN.
  const listener = new RegExp(`: (\\w+):${port} \\S+ 0A `, 'g');
  return ['/proc/net/tcp', '/proc/net/tcp6']
    .filter((table) => existsSync(table))
    .flatMap((table) => [...readFileSync(table, 'utf8').matchAll(listener)].map(([, address]) => address));
}
