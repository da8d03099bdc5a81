// Writes every package's types, without its `@internal` members: `npm run build:types`.
// One compiler run serves all packages. A run for each spends most of its time reading the same libraries again.
import { cpSync, rmSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import ts from 'typescript';
import { joinTypes } from './join-types.js';
import { hasFacades, subpathsOf, writeFacade } from './subpaths.js';
import { packages, root } from './workspace.js';

const sources = join(root, 'packages');
const emitted = join(root, 'node_modules/.cache/types');

const entriesOf = (folder: string): string[] => ['index', ...subpathsOf(folder)];

function emitDeclarations(): ts.Program {
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const program = ts.createProgram(
    packages.flatMap(({ folder }) => entriesOf(folder).map((entry) => join(folder, `src/${entry}.ts`))),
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
  return program;
}

rmSync(emitted, { recursive: true, force: true });
const program = emitDeclarations();

function exportsOf(folder: string, entry: string): string[] {
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(join(folder, `src/${entry}.ts`)) as ts.SourceFile;
  return checker.getExportsOfModule(checker.getSymbolAtLocation(source) as ts.Symbol).map(({ name }) => name);
}

for (const { id, folder } of packages) {
  for (const entry of entriesOf(folder)) {
    if (entry !== 'index' && hasFacades(folder)) {
      const main = exportsOf(folder, 'index');
      const names = exportsOf(folder, entry).filter((name) => main.includes(name));
      for (const extension of ['.d.ts', '.d.cts'] as const) writeFacade(folder, entry, extension, names);
    } else {
      await joinTypes(join(folder, 'dist', entry), {
        input: join(emitted, id, `src/${entry}.d.ts`),
        external: (specifier) => !specifier.startsWith('.') && !isAbsolute(specifier),
      });
    }
  }
}
