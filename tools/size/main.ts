// Prints what each import costs a page, beside its budget: `npm run sizes`.
import { BUDGETS, SLIM_AFTER_A_RUN } from './budgets.js';
import { bundle, kilobytesLoadedBy } from './measure.js';

const rounded = (kilobytes: number): number => Number(kilobytes.toFixed(1));

const rows: Record<string, object> = {};
for (const budget of BUDGETS) {
  const { kilobytes, lazyKilobytes } = await bundle(budget);
  rows[`${budget.names} from ${budget.from}`] = {
    'gzipped kB': rounded(kilobytes),
    budget: budget.kilobytes,
    'on demand': rounded(lazyKilobytes),
    'its budget': budget.lazyKilobytes,
  };
}
rows['tensorweave/slim, once it has run the digits model'] = {
  'gzipped kB': rounded(await kilobytesLoadedBy(SLIM_AFTER_A_RUN, SLIM_AFTER_A_RUN.program)),
  budget: SLIM_AFTER_A_RUN.kilobytes,
};
console.table(rows);
