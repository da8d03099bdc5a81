// Handle data on both kinds of tensor.
import type { HandleData } from '@tensorweave/handle-data';
import type { TensorHandle } from './values.js';

/** A graph tensor's is inferred; of the values, only the handle of a variable has any. */
export function handleDataOf(handle: TensorHandle): HandleData | undefined {
  return 'handleData' in handle ? handle.handleData : undefined;
}
