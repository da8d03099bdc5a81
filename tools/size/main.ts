// Prints what each import costs a page, beside its budget: `npm run sizes`.
import { BUDGETS } from './budgets.js';
import { bundle } from './measure.js';

const rounded = (kilobytes: number): number => Number(kilobytes.toFixed(1));

const rows: Record<string, object> = {};
for (const budget of BUDGETS) {
  const { kilobytes, lazyKilobytes } = await bundle(budget);
  rows[`${budget.names} from ${budget.from}`] = {
    'gzipped kB up front': rounded(kilobytes),
    budget: budget.kilobytes,
    'on demand': rounded(lazyKilobytes),
    'its budget': budget.lazyKilobytes,
  };
}
console.table(rows);
