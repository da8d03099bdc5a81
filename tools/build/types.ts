// Writes every package's types, without its `@internal` members: `npm run build:types`.
// One compiler run serves all packages. A run for each spends most of its time reading the same libraries again.
import { cpSync, rmSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import ts from 'typescript';
import { joinTypes } from './join-types.js';
import { packages, root } from './workspace.js';

const sources = join(root, 'packages');
const emitted = join(root, 'node_modules/.cache/types');

function emitDeclarations(): void {
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const program = ts.createProgram(
    packages.map(({ folder }) => join(folder, 'src/index.ts')),
    {
      ...ts.parseJsonConfigFileContent(config, ts.sys, root).options,
      incremental: false,
      noEmit: false,
      // `npm run typecheck` looks for errors.
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      stripInternal: true,
      rootDir: sources,
      outDir: emitted,
    },
  );
  const { diagnostics } = program.emit();
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));

  // The compiler leaves out sources that are declarations already.
  for (const { fileName, isDeclarationFile } of program.getSourceFiles()) {
    const path = relative(sources, fileName);
    if (isDeclarationFile && !path.startsWith('..')) cpSync(fileName, join(emitted, path));
  }
}

rmSync(emitted, { recursive: true, force: true });
emitDeclarations();
for (const { id, folder } of packages) {
  await joinTypes(join(folder, 'dist'), {
    input: join(emitted, id, 'src/index.d.ts'),
    external: (specifier) => !specifier.startsWith('.') && !isAbsolute(specifier),
  });
}
