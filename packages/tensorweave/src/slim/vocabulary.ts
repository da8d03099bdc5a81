// A module of its own, so that only a model with a vocabulary file fetches the code that reads one.
export { vocabularyKernels } from '@tensorweave/model-io';
