import { packageBuild } from '../../tsup.base.js';

export default packageBuild({ external: ['#re2js'] });
