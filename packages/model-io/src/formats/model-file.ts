// A model's main file, which each format in turn looks at as bytes, text or JSON.
import { decodeText } from '@tensorweave/tensor';
import { hasMagic } from '../bytes.js';
import { foreignFormatOf } from './foreign.js';
import type { ModelFile } from './format.js';
import { lazy } from './lazy.js';
import { parsing } from './messages.js';

const SAMPLE_BYTES = 1024;

/** Every binary message soon has a field tag that is a control character, which text never has. */
export function isText(bytes: Uint8Array): boolean {
  const isControl = (byte: number): boolean => byte < 9 || (byte > 13 && byte < 32);
  const isUtf16 = hasMagic(bytes, '\xff\xfe') || hasMagic(bytes, '\xfe\xff');
  return isUtf16 || !bytes.subarray(0, SAMPLE_BYTES).some(isControl);
}

export function modelFile(path: string, name: string, bytes: Uint8Array): ModelFile {
  const textOf = lazy(() => (isText(bytes) && !foreignFormatOf(bytes) ? decodeText(bytes, name) : undefined));
  const jsonOf = lazy(() => {
    const text = textOf() ?? '';
    if (!/^\s*[{[]/.test(text)) return undefined;
    return parsing(`${name} is not valid JSON`, () => JSON.parse(text), 'INVALID_ARGUMENT');
  });
  return {
    path,
    name,
    bytes,
    get text() {
      return textOf();
    },
    get json() {
      return jsonOf();
    },
  };
}
