/**
 * Runs one job at a time. Of the requests made meanwhile only the last is kept, so slow work never piles up and
 * results never arrive out of order. The job must handle its own errors.
 */
export function latestOnly<Request>(job: (request: Request) => Promise<void>): (request: Request) => void {
  let waiting: Request[] = [];
  let busy = false;

  async function drain() {
    busy = true;
    try {
      while (waiting.length > 0) await job(waiting.pop()!);
    } finally {
      busy = false;
    }
  }

  return (request) => {
    waiting = [request];
    if (!busy) void drain();
  };
}
