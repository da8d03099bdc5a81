export { variablesKernels } from './variables.js';
