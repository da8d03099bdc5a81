// String ops, but for regular expressions.

import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { stringsConvertKernels } from './strings/convert.js';
import { stringsEditKernels } from './strings/edit.js';
import { stringsFormatKernels } from './strings/format.js';
import { stringsSummaryKernels } from './strings/summarize.js';
import { stringsUnicodeKernels } from './strings/unicode.js';

export const stringsKernels: KernelTable = defineFamily(
  stringsEditKernels,
  stringsConvertKernels,
  stringsFormatKernels,
  stringsSummaryKernels,
  stringsUnicodeKernels,
);
