import { packageBuild } from '../../tsup.base.js';

// The entries share no code. In Node the op families are joined in their packages, so slim's chunks would be only more files.
export default packageBuild({ entry: ['src/index.ts', 'src/slim.ts', 'src/bin.ts'], splitting: false });
