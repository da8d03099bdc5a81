import { packageBuild } from '../../tsup.base.js';

// CommonJS has no `import.meta.url`, from which koffi is resolved.
export default packageBuild({ shims: true });
