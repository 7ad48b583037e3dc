/** The sfc32 generator (Chris Doty-Humphrey's design): 128 bits of state and no multiplication. */
export class Random {
  private a = 0x243f6a88;
  private b = 0;
  private c = 0x13198a2e;
  private counter = 1;

  constructor(seed: number) {
    this.b = seed | 0;
    // Consecutive seeds start almost alike, and take about a dozen rounds to part.
    for (let round = 0; round < 15; round++) this.bits();
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const { a, b, c, counter } = this;
    const result = (a + b + counter) | 0;
    this.a = b ^ (b >>> 9);
    this.b = (c + (c << 3)) | 0;
    this.c = (((c << 21) | (c >>> 11)) + result) | 0;
    this.counter = (counter + 1) | 0;
    return result;
  }

  /** Uniform in [0, 1). */
  fraction(): number {
    return (this.bits() >>> 0) / 0x1_0000_0000;
  }

  /** A uniform integer in [0, bound). */
  below(bound: number): number {
    return (this.fraction() * bound) | 0;
  }

  shuffle(items: Int32Array): void {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const item = items[other];
      items[other] = items[last];
      items[last] = item;
    }
  }
}
