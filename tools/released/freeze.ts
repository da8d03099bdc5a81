// Renews api/released from a built checkout, by default this one: `npm run release:freeze [-- CHECKOUT]`.
// That runs without tsconfig.json, whose `paths` would lead the built packages' imports to the sources.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative, resolve } from 'node:path';
import ts from 'typescript';
import { readManifest, root } from '../build/workspace.js';
import { FROZEN, FROZEN_INDEX, flagsIn, type Release, resolveTypes, valuesOf } from './frozen.js';

const checkout = resolve(process.argv[2] ?? root);
const printer = ts.createPrinter({ removeComments: true });

function freezePackage(id: string): [string, Release['modules'][string]][] {
  const folder = join(checkout, 'packages', id);
  const dist = join(folder, 'dist');
  for (const path of readdirSync(dist, { recursive: true, encoding: 'utf8' })) {
    if (!path.endsWith('.d.ts')) continue;
    const file = ts.createSourceFile(path, readFileSync(join(dist, path), 'utf8'), ts.ScriptTarget.Latest);
    mkdirSync(dirname(join(FROZEN, id, path)), { recursive: true });
    writeFileSync(join(FROZEN, id, path), printer.printFile(file));
  }
  const { name, exports } = readManifest(folder);
  return Object.keys(exports as object).flatMap((subpath) => {
    const specifier = posix.join(name, subpath);
    const types = resolveTypes(specifier, join(folder, 'package.json'))?.resolvedFileName;
    if (!types?.endsWith('.d.ts')) return [];
    return [
      [specifier, { package: id, types: relative(dist, types), values: valuesOf(checkout, id, specifier) }],
    ];
  });
}

function freezeCommands(): Release['commands'] {
  const bin = join(checkout, 'packages/tensorweave/dist/bin.js');
  const helpOf = (...args: string[]): string =>
    execFileSync(process.execPath, [bin, ...args, '--help'], { encoding: 'utf8' });
  const help = helpOf();
  const names = help.match(/(?<=^ {2})\w+(?= \[options\])/gm) ?? [];
  return { '': flagsIn(help), ...Object.fromEntries(names.map((name) => [name, flagsIn(helpOf(name))])) };
}

rmSync(FROZEN, { recursive: true, force: true });
const release: Release = {
  modules: Object.fromEntries(readdirSync(join(checkout, 'packages')).flatMap(freezePackage)),
  commands: freezeCommands(),
};
writeFileSync(FROZEN_INDEX, `${JSON.stringify(release, null, 1)}\n`);
