// How values and paths are written in types and messages.

const MAX_LENGTH = 200;

export function formatPrimitive(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  return Object.is(value, -0) ? '-0' : String(value);
}

function isIdentifier(key: PropertyKey): key is string {
  return typeof key === 'string' && /^[A-Za-z_$][\w$]*$/.test(key);
}

/** A key as an object literal has it. */
export function formatKey(key: PropertyKey): string {
  return isIdentifier(key) ? key : formatPrimitive(key);
}

/** A step of a path: `.rate`, `[0]` or `["a b"]`. */
export function formatAccess(key: PropertyKey): string {
  return isIdentifier(key) ? `.${key}` : `[${formatPrimitive(key)}]`;
}

export function className(value: object): string {
  return Object.getPrototypeOf(value)?.constructor?.name || 'Object';
}

export function shorten(text: string): string {
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
}

/** Orders by code unit, which unlike `localeCompare` is the same everywhere. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
