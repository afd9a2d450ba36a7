// The page's side of the worker: it starts one on first use, and ends one that does not answer.

const SECONDS = 30; // The checker stops most loops long before. This is for those it cannot see.

export class Python {
  #worker = null;
  #queue = Promise.resolve();

  constructor(site) {
    this.site = site;
  }

  // Resolves to {html, status}, or rejects with words for the student. `signal` stops the run.
  run(message, tell, signal) {
    const turn = this.#queue.then(() => this.#run(message, tell, signal));
    this.#queue = turn.catch(() => {});
    return turn;
  }

  #run(message, tell, signal) {
    if (signal.aborted) return Promise.reject(new Error("You stopped the check."));
    this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    const worker = this.#worker;
    let timer, running;
    return new Promise((resolve, reject) => {
      const end = words => {
        worker.terminate();
        this.#worker = null;
        reject(new Error(words));
      };
      const fail = cause =>
        end(
          running
            ? `Python broke down. Does your code call itself without end, or grow huge? (${cause})`
            : `Python could not be loaded. Check your connection, or reload the page. (${cause})`,
        );
      const late = `Your code was still running after ${SECONDS} seconds. Does it repeat without end?`;
      signal.onabort = () => end("You stopped the check.");
      worker.onerror = event => fail(event.message ?? "the worker did not start");
      worker.onmessage = ({ data }) => {
        if (data.done) resolve(data.done);
        else if (data.failed) fail(data.failed);
        else if (!running) tell(data);
        if (data.running) {
          running = true;
          timer = setTimeout(() => end(late), 1000 * SECONDS);
        }
      };
      worker.postMessage({ site: this.site, ...message });
    }).finally(() => {
      clearTimeout(timer);
      signal.onabort = worker.onmessage = worker.onerror = null;
    });
  }
}
