/** How a viewer should show a mechanic's state. It is plain data, kept in the run file, and never changes a run. */
export interface Display {
  /** The agents' field to colour by at first. */
  readonly colour?: string;
  readonly map?: {
    /**
     * A table with a row for each place: the text `name`, and the numbers `x`, `y`, `width` and `height`, with y running
     * down. It may have a `parent`, the place that it lies in, and a category or text `type`.
     */
    readonly places: string;
    /** A table with a row for each stretch of path: the numbers `x1`, `y1`, `x2` and `y2`. */
    readonly paths?: string;
    /** The agents' fields that hold their position. */
    readonly x: string;
    readonly y: string;
  };
  /** The actions that are speech, each with its argument that holds the words and, if any, the one spoken to. */
  readonly speech?: Readonly<Record<string, { readonly text: string; readonly to?: string }>>;
}
