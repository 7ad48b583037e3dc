/** The best few of what it is offered, highest first. Of two that tie, the one offered first stays ahead. */
export class Best {
  size = 0;
  private readonly ids: number[];
  private readonly scores: Float64Array;

  constructor(private readonly most: number) {
    this.ids = Array.from({ length: most }, () => 0);
    this.scores = new Float64Array(most);
  }

  at(place: number): number {
    return this.ids[place];
  }

  scoreAt(place: number): number {
    return this.scores[place];
  }

  admits(score: number): boolean {
    return this.size < this.most || score > this.scores[this.most - 1];
  }

  /** Drops the one at a place if this score is higher than its own, and tells whether it did. */
  yields(place: number, score: number): boolean {
    if (score <= this.scores[place]) return false;
    this.ids.copyWithin(place, place + 1);
    this.scores.copyWithin(place, place + 1);
    this.size--;
    return true;
  }

  offer(id: number, score: number): void {
    if (!this.admits(score)) return;
    const { ids, scores } = this;
    let at = this.size < this.most ? this.size++ : this.most - 1;
    for (; at > 0 && scores[at - 1] < score; at--) {
      ids[at] = ids[at - 1];
      scores[at] = scores[at - 1];
    }
    ids[at] = id;
    scores[at] = score;
  }

  toArray(): number[] {
    return this.ids.slice(0, this.size);
  }
}
