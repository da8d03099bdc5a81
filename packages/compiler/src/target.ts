// What the passes must know of the machine that they compile for.
export interface Target {
  /** How many columns a panel has, for a product with this many. A last panel that is not full has unread room. */
  readonly panelWidth: (columns: number) => number;
  /** Each buffer starts at a multiple of this many bytes. */
  readonly alignment: number;
  /**
   * How many multiply-adds of a product take as long as moving one element through memory. With it, large 3x3
   * convolutions use Winograd's algorithm where that is faster, and the back end must apply a packing's `mix`.
   */
  readonly copyCost?: number;
}
