// The undeclared attrs by which a node has another gradient than that of its type.

/** @internal */
export const GRADIENT_ATTRS = {
  /** TensorFlow's: the name of a registered gradient, from `tf.custom_gradient` or `gradient_override_map`. */
  registeredName: '_gradient_op_type',
  /**
   * Ours, which comes first: a function. It takes the gradients of the node's first `resultCount` outputs, and then
   * its captures, which are inputs of the node.
   */
  function: '_custom_gradient',
  resultCount: '_custom_gradient_results',
  /**
   * For each result of the function, the input whose gradient it is; the captures are then the node's last inputs.
   * An index that repeats stands for the parts of an `IndexedSlices`. Without this attr, the results are for the inputs
   * from `resultCount` on, and the captures follow those.
   */
  targets: '_custom_gradient_targets',
} as const;
