// The frozen copy, in api/released, of what the last release offers to programs and shells.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import ts from 'typescript';
import { root } from '../build/workspace.js';
import { findLosses } from './losses.js';

export const FROZEN = join(root, 'api/released');
export const FROZEN_INDEX = join(FROZEN, 'index.json');

export interface Release {
  /** By the specifier that imports it. */
  readonly modules: Record<string, { package: string; types: string; values: string[] }>;
  /** The flags and their choices, by subcommand. The command's own are under the empty name. */
  readonly commands: Record<string, string[]>;
}

export const readRelease = (): Release => JSON.parse(readFileSync(FROZEN_INDEX, 'utf8'));

const manifestPath = (checkout: string, id: string): string => join(checkout, 'packages', id, 'package.json');

/** The names that a built module has when it runs. */
export function valuesOf(checkout: string, id: string, specifier: string): string[] {
  return Object.keys(createRequire(manifestPath(checkout, id))(specifier)).filter(
    (name) => name !== '__esModule',
  );
}

/** What a help text lists, such as `-o`, `--output <>`, `--json` and `--backend wasm`. */
export function flagsIn(help: string): string[] {
  const options = help.split(/^Options:$/m)[1].split(/\n\n/)[0];
  return options.split(/\n {2}(?=-)/).flatMap((option) => {
    const term = option.split(/ {2}|\n/)[0];
    const choices = /\(choices: ([^)]*)\)/.exec(option)?.[1].match(/(?<=")[\w-]+(?=")/g) ?? [];
    return (term.match(/(?<=^|, )-[\w-]+/g) ?? []).flatMap((flag) => [
      term.includes('<') ? `${flag} <>` : flag,
      ...choices.map((choice) => `${flag} ${choice}`),
    ]);
  });
}

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  strict: true,
  types: [],
};

export const resolveTypes = (specifier: string, from: string): ts.ResolvedModuleFull | undefined =>
  ts.resolveModuleName(specifier, from, OPTIONS, ts.sys).resolvedModule;

/** Compares the frozen declarations with today's, which must have been built. */
export function lostDeclarations({ modules }: Release): string[] {
  const pairs = Object.entries(modules).map(([name, { package: id, types }]) => ({
    name,
    released: join(FROZEN, id, types),
    today: resolveTypes(name, manifestPath(root, id))?.resolvedFileName ?? '',
  }));
  const gone = pairs.filter(({ today }) => today === '');
  if (gone.length > 0) return gone.map(({ name }) => `${name} is gone`);

  const host = ts.createCompilerHost(OPTIONS);
  // A frozen file imports other frozen files, and the libraries that its package has today.
  host.resolveModuleNameLiterals = (literals, from) =>
    literals.map(({ text }) => {
      if (!from.startsWith(FROZEN) || text.startsWith('.'))
        return { resolvedModule: resolveTypes(text, from) };
      const frozen = pairs.find(({ name }) => name === text);
      return {
        resolvedModule: frozen
          ? { resolvedFileName: frozen.released, extension: ts.Extension.Dts }
          : resolveTypes(text, from.replace(FROZEN, join(root, 'packages'))),
      };
    });
  const files = pairs.flatMap(({ released, today }) => [released, today]);
  return findLosses(ts.createProgram(files, OPTIONS, host), pairs, ({ fileName }) =>
    fileName.startsWith(FROZEN),
  );
}
