/** What script.ts does when its `Rint` is given each of these. */
export const ORDERS = { identify: 0, die: -1, hang: -2, measure: -3 };
