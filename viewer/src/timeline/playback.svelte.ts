/** Ticks per second. */
export const SPEEDS = [1, 2, 5, 10, 30, 60, 200, 1000];

/** The opening speed is the slowest that plays the whole run within this time. */
const OPENING_SECONDS = 30;

/** A hidden tab gets no animation frames; the playhead should not leap when it returns. */
const LONGEST_STEP_MS = 1000;

/** The playhead. It follows the clock, not the server, so ticks are skipped when frames come slowly. */
export class Playback {
  tick = $state(0);
  playing = $state(false);
  speed: number;
  readonly last: number;

  #animation = 0;

  constructor(last: number) {
    this.last = last;
    this.speed = $state(SPEEDS.find((speed) => speed * OPENING_SECONDS >= last) ?? Math.max(...SPEEDS));
  }

  seek(tick: number) {
    this.tick = Math.max(0, Math.min(this.last, Math.round(tick)));
  }

  step(ticks: number) {
    this.pause();
    this.seek(this.tick + ticks);
  }

  setSpeed(speed: number) {
    this.speed = speed;
  }

  toggle() {
    if (this.playing) this.pause();
    else this.#play();
  }

  pause() {
    this.playing = false;
    cancelAnimationFrame(this.#animation);
  }

  #play() {
    if (this.last === 0) return;
    if (this.tick === this.last) this.tick = 0;
    this.playing = true;
    let before: number | undefined;
    let owed = 0;
    const advance = (now: number) => {
      owed += (Math.min(now - (before ?? now), LONGEST_STEP_MS) / 1000) * this.speed;
      before = now;
      this.seek(this.tick + Math.floor(owed));
      owed %= 1;
      if (this.tick === this.last) this.pause();
      else this.#animation = requestAnimationFrame(advance);
    };
    this.#animation = requestAnimationFrame(advance);
  }
}
