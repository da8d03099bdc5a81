// The signatures of the built-in ops, by name. The build puts a packed table in place of this file.
import { SIGNATURES } from './signatures.generated.js';

export type SignatureTable = Pick<ReadonlyMap<string, string>, 'get' | 'has' | 'keys'>;

export const signatureTable: SignatureTable = new Map(Object.entries(SIGNATURES));
