// Warnings that work runs more slowly than it could. Each is given once in a process.
const given = new Set<string>();

export function warnOnce(message: string): void {
  if (!given.has(message)) console.warn(message);
  given.add(message);
}
