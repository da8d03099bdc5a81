import { packageBuild, separateModules } from '../../tsup.base.js';

export default [packageBuild(), separateModules];
