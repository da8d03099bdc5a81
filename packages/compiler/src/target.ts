// What the passes must know of the machine that they compile for.
export interface Target {
  /** How many columns a panel has, for a product with this many. A last panel that is not full has unread room. */
  readonly panelWidth: (columns: number) => number;
  /** Each buffer starts at a multiple of this many bytes. */
  readonly alignment: number;
}
