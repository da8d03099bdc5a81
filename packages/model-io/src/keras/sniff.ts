// Recognizes the containers of Keras models.
import { hasMagic } from '../bytes.js';
import { zipNames } from '../formats/foreign.js';
import type { ModelFile } from '../formats/format.js';

/** The signature may follow a user block, whose size is 512 times a power of two. */
export function isHdf5({ bytes }: ModelFile): boolean {
  for (let at = 0; at < bytes.length; at = at * 2 || 512) if (hasMagic(bytes, '\x89HDF\r\n', at)) return true;
  return false;
}

/** A `.keras` file, or the config.json of one that is unpacked. */
export function isKerasArchive(file: ModelFile): boolean {
  if (!hasMagic(file.bytes, 'PK\x03\x04')) return Object(file.json).class_name !== undefined;
  const names = zipNames(file.bytes);
  return (
    /config\.json|metadata\.json|model\.weights\./.test(names) && !/saved_model\.pb|model\.json/.test(names)
  );
}

export function isLayersModel({ json }: ModelFile): boolean {
  const { modelTopology, format } = Object(json);
  return Boolean(format === 'layers-model' || modelTopology?.model_config || modelTopology?.class_name);
}
