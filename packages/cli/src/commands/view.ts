// `tensorweave view`: draws a model as one self-contained web page.
import { basename, dirname, resolve } from 'node:path';
import { redactUrls } from '@tensorweave/tensor';
import { Option } from 'commander';
import { surveyModel, surveySignature } from '../analysis/findings.js';
import { namedShapes, withNames } from '../analysis/names.js';
import { namedPinOption, type Pin, resolvePins } from '../analysis/pins.js';
import { unlessInvalid } from '../errors.js';
import { chooseGraph, inspect, signaturesOf } from '../models.js';
import type { CommonOptions, Subcommand } from '../options.js';
import { save } from '../outputs.js';
import { toJson } from '../terminal.js';
import { PageBuilder } from '../view/describe.js';
import { renderPage } from '../view/html.js';

interface ViewOptions extends CommonOptions {
  readonly input?: readonly Pin[];
  readonly output: string;
}

/** Pages get passed on, so the title has no more of the path than tells the model: `digits/model`. */
function titleOf(source: string): string {
  const path = resolve(redactUrls(source).replace(/^https?:\/\/[^/]*/i, ''));
  const name = basename(path);
  return /^((saved_)?model|graph|\d+)(\.|$)/.test(name) ? `${basename(dirname(path))}/${name}` : name;
}

export const view: Subcommand<ViewOptions> = {
  name: 'view',
  summary: 'draw the graph as one self-contained web page',
  description:
    'Draws the graph as one HTML file that needs no network: shapes on the edges, scopes and functions that fold, ' +
    'search, and the details of each node.',
  examples: ['view model/ -o graph.html', 'view frozen.pb --input x=1,224,224,3 -o graph.html'],
  options: () => [
    new Option('-o, --output <file>', 'where to write the page; - is stdout').default('graph.html'),
    namedPinOption(),
  ],

  async action(source, options, terminal) {
    const model = chooseGraph(await inspect(source, terminal), options.tag_set);
    const { graph } = model;
    const specs = signaturesOf(model, options.signature_def);
    const pins = resolvePins(graph, specs, options.input);

    const page = new PageBuilder();
    // A frozen graph is its signature. A SavedModel also holds savers and initializers, which a signature leaves out.
    for (const spec of model.format === 'saved-model' ? specs : []) {
      const body = unlessInvalid(() =>
        withNames(surveySignature(graph, spec, pins), graph, namedShapes(graph, specs, options.input, spec)),
      );
      if (body) page.addSignature(graph, spec, body);
    }
    const named = namedShapes(graph, specs, options.input);
    for (const body of surveyModel(graph, pins))
      page.add(body.fn ? `Function ${body.fn.name}` : 'Whole graph', withNames(body, graph, named));
    const html = renderPage(page.finish(titleOf(source)));

    if (options.output === '-') return void terminal.write(html);
    await save(options.output, html);
    if (options.json) terminal.write(toJson({ file: options.output, bytes: Buffer.byteLength(html) }, 2));
    else terminal.note(`Wrote ${options.output}`);
    return undefined;
  },
};
