import { readFileSync } from 'node:fs';
import { packageBuild } from '../../tsup.base.js';

const LIBRARIES = ['protobufjs', 'long'];
const licenceOf = (name: string): string =>
  `/*! ${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}*/`;

// Node would spend about 10 ms on finding the libraries' 18 files, so the joined build has a copy of them.
export default packageBuild({
  noExternal: LIBRARIES.map((name) => new RegExp(`^${name}`)),
  footer: { js: LIBRARIES.map(licenceOf).join('\n') },
});
