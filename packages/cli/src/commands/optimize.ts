// `tensorweave optimize`: freezes a signature, runs the standard passes, and writes one GraphDef.
import { extname } from 'node:path';
import {
  exportGraphDef,
  exportGraphDefText,
  findTensor,
  functionsCalledBy,
  type Graph,
  knownShape,
} from '@tensorweave/graph-core';
import { type OptimizeReport, optimizeGraph } from '@tensorweave/graph-passes';
import { freeze } from '@tensorweave/model-io';
import { Option } from 'commander';
import { formatCount, formatType, heading, table } from '../format.js';
import { chooseSignature, load } from '../models.js';
import { type CommonOptions, repeatable, type Subcommand } from '../options.js';
import { checkSparesModel, saveWhole } from '../replace-file.js';
import { type Line, styled, toJson } from '../terminal.js';

interface OptimizeOptions extends CommonOptions {
  readonly output: string;
  readonly from?: readonly string[];
  readonly to?: readonly string[];
}

const PASSES: Readonly<Record<keyof OptimizeReport, string>> = {
  inlinedCalls: 'calls inlined',
  removedIdentities: 'identities removed',
  foldedConstants: 'ops folded into constants',
  foldedBatchNorms: 'normalizations folded into weights',
  mergedDuplicates: 'duplicates merged',
};

/** How many ops of each type there are, in the graph and in its functions. */
function countOps(graph: Graph): Map<string, number> {
  const counts = new Map<string, number>();
  const graphs = new Set([graph]);
  for (const { operations } of graphs) {
    for (const op of operations) {
      counts.set(op.type, (counts.get(op.type) ?? 0) + 1);
      for (const { fn } of functionsCalledBy(op)) graphs.add(fn.graph);
    }
  }
  return counts;
}

const sumOf = (counts: ReadonlyMap<string, number>): number =>
  [...counts.values()].reduce((sum, count) => sum + count, 0);

function describeEnds(title: string, graph: Graph, names: Readonly<Record<string, string>>): Line[] {
  const rows = Object.entries(names).map(([key, name]) => {
    const tensor = findTensor(graph, name);
    return [key, styled('cyan', tensor ? formatType(tensor.dtype, knownShape(tensor).dims) : 'op'), name];
  });
  return [heading(title), ...table(rows), ''];
}

export const optimize: Subcommand<OptimizeOptions> = {
  name: 'optimize',
  summary: 'freeze a signature into one simplified GraphDef',
  description:
    'Turns the variables of a signature into constants, inlines its calls, folds constants and batch normalization, ' +
    'removes identities and duplicates, and writes one GraphDef that TensorFlow runs too.',
  examples: ['optimize model/ -o frozen.pb', 'optimize model/ --to dense/Relu:0 -o features.pb'],
  options: () => [
    new Option(
      '-o, --output <file>',
      'where to write the graph; as text if it ends in .pbtxt',
    ).makeOptionMandatory(),
    repeatable('--from <tensor>', 'cut here, and make this tensor an input'),
    repeatable('--to <tensor>', "compute this tensor, in place of the signature's outputs"),
  ],

  async action(source, options, terminal) {
    const { output, from, to, signature_def } = options;
    await checkSparesModel(output, source);
    const model = await load(source, options, terminal);
    const signature = to ? signature_def : chooseSignature(model, signature_def).name;
    const { graph, inputs, outputs } = freeze(model, { signature, inputs: from, outputs: to });
    const original = countOps(model.graph);
    const passes = optimizeGraph(graph, { keep: [...Object.values(inputs), ...Object.values(outputs)] });
    const optimized = countOps(graph);
    const content = extname(output) === '.pbtxt' ? exportGraphDefText(graph) : exportGraphDef(graph);
    await saveWhole(output, content);

    const bytes = Buffer.byteLength(content);
    const ops = { before: sumOf(original), after: sumOf(optimized) };
    const changes = [...new Set([...original.keys(), ...optimized.keys()])]
      .map((op) => ({ op, before: original.get(op) ?? 0, after: optimized.get(op) ?? 0 }))
      .filter(({ before, after }) => before !== after)
      .sort((a, b) => a.after - a.before - (b.after - b.before));
    if (options.json)
      return void terminal.write(toJson({ file: output, bytes, inputs, outputs, passes, ops, changes }, 2));
    const applied = Object.entries(PASSES).map(([key, text]) => [
      formatCount(passes[key as keyof OptimizeReport]),
      text,
    ]);
    const rows = [{ op: 'All', ...ops }, ...changes].map(({ op, before, after }) => [
      op,
      formatCount(before),
      '->',
      formatCount(after),
    ]);
    terminal.print([
      ...describeEnds('Inputs', graph, inputs),
      ...describeEnds('Outputs', graph, outputs),
      heading('Passes, after freezing'),
      ...table(
        applied.filter(([count]) => count !== '0'),
        [0],
      ),
      '',
      heading('Ops'),
      ...table(rows, [1, 3]),
    ]);
    terminal.note(`Wrote ${output}, ${formatCount(bytes)} bytes`);
    return undefined;
  },
};
