// Names and describes a value while it is at hand: by the time of a report it may be gone.

const MAX_LENGTH = 160;
const MAX_PROPERTIES = 5;

/** The name of the value's class. */
export function typeName(value: object): string {
  const name: unknown = Object.getPrototypeOf(value)?.constructor?.name;
  return typeof name === 'string' && name !== '' ? name : 'Object';
}

/** One short line about the value. Runs none of its code but `toString` and a `name` getter. */
export function describe(value: object): string {
  try {
    const text = shorten(summarize(value));
    const { name } = value as { name?: unknown };
    return typeof name === 'string' && !text.includes(name) ? `${shorten(name)} ${text}` : text;
  } catch {
    return '(no description)';
  }
}

function summarize(value: object): string {
  if (typeof value === 'function') return `function ${value.name}`;
  if (Array.isArray(value)) return `length ${value.length}`;
  if (ArrayBuffer.isView(value)) return `${value.byteLength} bytes`;
  if (value instanceof Map || value instanceof Set) return `size ${value.size}`;
  if (typeof value.toString === 'function' && value.toString !== Object.prototype.toString) {
    return String(value.toString());
  }
  const keys = Object.keys(value);
  const shown = keys.slice(0, MAX_PROPERTIES).map((key) => describeProperty(value, key));
  if (keys.length > MAX_PROPERTIES) shown.push('…');
  return shown.length > 0 ? `{ ${shown.join(', ')} }` : '{}';
}

// Nested objects are left alone: looking into one that is itself watched would count as its use.
function describeProperty(owner: object, key: string): string {
  const value: unknown = Object.getOwnPropertyDescriptor(owner, key)?.value;
  if (typeof value === 'string') return `${key}: '${shorten(value)}'`;
  return value === undefined || Object(value) === value ? key : `${key}: ${String(value)}`;
}

function shorten(text: string): string {
  // Joining copies the characters; a plain slice would keep the whole string alive.
  return text.length > MAX_LENGTH ? [...text.slice(0, MAX_LENGTH), '…'].join('') : text;
}
