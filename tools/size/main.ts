// Prints each built package's size beside its budget: `npm run sizes`.
import { BUDGETS, bundle } from './measure.js';

const rows: Record<string, object> = {};
for (const { name, kilobytes, source, options } of BUDGETS) {
  const measured = (await bundle(source, options)).kilobytes;
  rows[name] = { 'gzipped kB': Number(measured.toFixed(1)), budget: kilobytes };
}
console.table(rows);
