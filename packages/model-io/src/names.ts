// The names that TensorFlow gives to the parts of a SavedModel.

export const SAVED_MODEL_FILES: readonly string[] = ['saved_model.pb', 'saved_model.pbtxt'];
export const SERVE_TAG = 'serve';
export const DEFAULT_SIGNATURE = 'serving_default';
export const PREDICT_METHOD = 'tensorflow/serving/predict';
/** Signatures that start with this name ops for the loader, and are not for calling. */
export const LOADER_SIGNATURE_PREFIX = '__saved_model_';
export const INIT_SIGNATURE = '__saved_model_init_op';
export const MAIN_OP_COLLECTION = 'saved_model_main_op';
export const ASSETS_COLLECTION = 'saved_model_assets';
export const ASSETS_FOLDER = 'assets';
export const VARIABLES_PREFIX = 'variables/variables';
export const OBJECT_GRAPH_KEY = '_CHECKPOINTABLE_OBJECT_GRAPH';
/** In a checkpoint's key, between an object's path and the name of one of its tensors. */
export const ATTRIBUTES = '/.ATTRIBUTES/';
export const VARIABLE_VALUE = 'VARIABLE_VALUE';
/** The name of an object's only saveable, if its functions take and give a dict of tensors. */
export const TENSOR_DICT = '.TENSORS';

/** A name as a part of a checkpoint's key. */
export const escapeName = (name: string): string => name.replaceAll('.', '..').replaceAll('/', '.S');
