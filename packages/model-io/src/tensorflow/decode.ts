// Decodes the message that a model file holds, in binary or in the text format.
import type { MessageType } from '@tensorweave/protos';
import type { ModelFile } from '../formats/format.js';
import { decode } from '../formats/messages.js';
import type { RootMessage } from './sniff.js';

export async function decodeFile<Message>(
  type: MessageType<Message>,
  root: RootMessage,
  { name, bytes, text }: ModelFile,
): Promise<Message> {
  const binary = text === undefined ? bytes : (await import('./text-format.js')).parseText(root, text, name);
  return decode(type, binary, `${name}, which starts like a ${root},`);
}
