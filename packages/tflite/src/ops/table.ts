// The operators that we convert, by family. A builtin's name is in capitals.
import type { OpName } from '@tensorweave/op-defs';
import type { Rule, Rules } from '../convert/rule.js';
import { ARRAY } from './array.js';
import { CONTROL } from './control.js';
import { DETECTION } from './detection.js';
import { ACTIVATIONS, CONVERSIONS, ELEMENTWISE } from './elementwise.js';
import { flexRule } from './flex.js';
import { INDEXING } from './indexing.js';
import { LAYERS } from './layers.js';
import { MEDIAPIPE } from './mediapipe.js';
import { PRODUCTS } from './products.js';
import { RECURRENT } from './recurrent.js';
import { REDUCTIONS } from './reduction.js';
import { SIGNAL } from './signal.js';
import { STATEFUL } from './stateful.js';

export const FAMILIES: Readonly<Record<string, Rules>> = {
  'Convolutions and products': PRODUCTS,
  'Pooling, normalization and resizing': LAYERS,
  Activations: ACTIVATIONS,
  Recurrent: RECURRENT,
  Elementwise: ELEMENTWISE,
  Conversions: CONVERSIONS,
  Reductions: REDUCTIONS,
  Arrays: ARRAY,
  Indexing: INDEXING,
  Subgraphs: CONTROL,
  'Variables, tables and random numbers': STATEFUL,
  Signals: SIGNAL,
  Detection: DETECTION,
  MediaPipe: MEDIAPIPE,
};

const FLEX_PREFIX = 'Flex';

export function ruleFor(name: string): Rule | undefined {
  if (name.startsWith(FLEX_PREFIX)) return flexRule(name.slice(FLEX_PREFIX.length) as OpName);
  return Object.values(FAMILIES).find((rules) => Object.hasOwn(rules, name))?.[name];
}
