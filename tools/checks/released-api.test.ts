// Programs and scripts written for the last release keep working: nothing in api/released is gone.
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { tensorweave } from '../../packages/cli/test/command.js';
import { root } from '../build/workspace.js';
import { flagsIn, lostDeclarations, readRelease, valuesOf } from '../released/frozen.js';
import { findLosses } from '../released/losses.js';

const release = readRelease();
const without = (all: string[], kept: string[]) => all.filter((name) => !kept.includes(name));

test('the built types have every released name and argument', () => {
  expect(lostDeclarations(release)).toEqual([]);
});

test.each(Object.entries(release.modules))('%s has every released value when it runs', (name, module) => {
  expect(without(module.values, valuesOf(root, module.package, name))).toEqual([]);
});

test.each(Object.entries(release.commands))(
  '`tensorweave %s` has every released flag',
  async (name, flags) => {
    const { stdout } = await tensorweave(...`${name} --help`.trim().split(' '));
    expect(stdout).toMatch(`Usage: tensorweave ${name}`);
    expect(without(flags, flagsIn(stdout))).toEqual([]);
  },
);

test('a flag is told by its spellings, its value and its choices', () => {
  const help =
    'Options:\n  -b, --backend <name>  not --this (choices: "a",\n      "b")\n  --json  x\n\n  --nor this';
  expect(flagsIn(help).join()).toBe('-b <>,-b a,-b b,--backend <>,--backend a,--backend b,--json');
});

describe('the comparison of types', () => {
  const RELEASED = `
    declare const TAG: unique symbol;
    export declare class Graph { private p; constructor(options?: Options); get size(): number; static of(): Graph; [TAG]: 1; }
    interface Hidden { depth?: number; }
    export interface Options extends Hidden { mode?: 'fast' | 'exact'; onStep?: (step: number, total: number) => void; }
    export declare function run(graph: Graph, options?: Options): Promise<{ values: Graph[] }>;
    export declare function pick(name: string): Graph;
    export declare function pick(names: string[], strict: boolean): Graph[];
    export declare function join<T extends { id: 1; tag?: 2 }>(...parts: T[]): T;
    export declare namespace Graph { interface Shape { rank: number; } }
    export declare const limit: number;
    export {};`;
  const ELSEWHERE = 'export declare const limit: number;';

  const KEPT = {
    'nothing changed': ['', ''],
    'a wider argument': ['name: string', 'name: string | URL'],
    'a wider list': ['names: string[]', 'names: Iterable<string>'],
    'a renamed argument': ['strict:', 'exact:'],
    'a new optional argument': ['name: string', 'name: string, more?: 1'],
    'a new option': ['mode?', 'more?: 1; mode?'],
    'a new choice': ["'fast'", "'fast' | 'slow'"],
    'a callback that is told more': ['total: number', 'total: number, more: 1'],
    'a member in a base class': [
      /export declare class Graph \{(.*)(get size\(\): number;)/,
      'declare class Base { $2 } export declare class Graph extends Base {$1',
    ],
    'an argument that takes a base class': ['run(graph: Graph', 'run(graph: { size: number }'],
    'a name from another package': [
      'export declare const limit: number;',
      "export { limit } from './elsewhere';",
    ],
  };
  const LOST = {
    'm.limit is gone': ['export declare const limit', 'declare const limit'],
    'm.limit is no longer a value': [
      'export declare const limit: number;',
      "export type { limit } from './elsewhere';",
    ],
    'm.Options is gone': ['export interface Options', 'interface Options'],
    'm.Graph.size is gone': ['get size(): number;', ''],
    'm.Graph.size is no longer public': ['get size', 'protected get size'],
    'm.Graph.of is gone': ['static of', 'private static of'],
    'm.Graph.[TAG] is gone': ['[TAG]: 1;', ''],
    'm.Graph(options) is gone': ['constructor(options?: Options)', 'constructor()'],
    'm.Graph.Shape.rank is gone': ['rank: number;', ''],
    'm.Options.depth is gone': ['depth?: number;', ''],
    'm.Options.mode no longer allows "exact"': [" | 'exact'", ''],
    'm.Options.onStep(total) is gone': [', total: number', ''],
    'm.run(options).seed is now required': ['mode?', 'seed: 1; mode?'],
    'm.run(options) is gone': [', options?: Options', ''],
    'm.run(options).mode is gone': [', options?: Options', ', options?: Hidden'],
    'm.run needs more arguments': [', options?: Options', ', options: Options'],
    'm.run().values is gone': ['values:', 'results:'],
    'm.pick(strict) is gone': [/.*pick\(names.*/, ''],
    'm.pick(name) no longer allows string': ['name: string', "name: 'a'"],
    'm.join(parts) is gone': ['...parts: T[]', 'part?: T'],
    'm.join(parts).tag is gone': ['; tag?: 2', ''],
  };

  // One program holds every case, so the language's own types are read once.
  const edits = Object.entries({ ...KEPT, ...LOST });
  const pathOf = (name: string) => `/${edits.findIndex(([key]) => key === name)}.d.ts`;
  const files = new Map([
    ['/released.d.ts', RELEASED],
    ['/elsewhere.d.ts', ELSEWHERE],
    ...edits.map(([name, [from, to]]) => [pathOf(name), RELEASED.replace(from, to)]),
  ]);
  const options = { strict: true, types: [], lib: ['lib.es2015.d.ts'] };
  const host = {
    ...ts.createCompilerHost(options),
    fileExists: (path) => files.has(path),
    getSourceFile: (path, target) =>
      ts.createSourceFile(path, files.get(path) ?? ts.sys.readFile(path), target),
  };
  const program = ts.createProgram([...files.keys()], options, host);
  const lossesOf = (name: string) =>
    findLosses(
      program,
      [{ name: 'm', released: '/released.d.ts', today: pathOf(name) }],
      ({ fileName }) => fileName === '/released.d.ts',
    );

  test.each(Object.keys(KEPT))('allows %s', (name) => {
    expect(files.get(pathOf(name)) === RELEASED).toBe(name === 'nothing changed');
    expect(lossesOf(name)).toEqual([]);
  });

  test.each(Object.keys(LOST))('finds that %s', (name) => {
    expect(lossesOf(name)).toContain(name);
  });
});
