// Builds the API reference from the doc comments: `npm run api:docs`. The one argument is the folder.
import { join, resolve } from 'node:path';
import { Application } from 'typedoc';
import { packages, root } from '../build/workspace.js';

const folder = resolve(process.argv[2] ?? join(root, 'artifacts/reference'));
// The umbrella only repeats the others, and the messages of protos have no doc comments: their .proto files do.
const documented = packages.filter(({ id }) => id !== 'tensorweave' && id !== 'protos');

const typedoc = await Application.bootstrap({
  name: 'Tensorweave',
  entryPoints: documented.map((each) => join(each.folder, 'src/index.ts')),
  tsconfig: join(root, 'tsconfig.json'),
  readme: 'none',
  excludeInternal: true,
  excludeExternals: true,
  disableSources: true,
  // `npm run typecheck` looks for errors.
  skipErrorChecking: true,
  logLevel: 'Warn',
});
const project = await typedoc.convert();
if (!project) throw new Error('TypeDoc could not read the sources');
for (const module of project.children ?? []) module.name = `@tensorweave/${module.name.split('/')[0]}`;
await typedoc.generateDocs(project, folder);
console.log(join(folder, 'index.html'));
