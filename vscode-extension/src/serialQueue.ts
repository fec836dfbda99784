// Keeps asynchronous edits from overlapping.

/**
 * Runs asynchronous tasks one at a time, in the order in which they were added.
 * If the queue is idle, a task starts synchronously, so it sees the editor before any later key.
 */
export class SerialQueue {
  private tail?: Promise<void>;

  enqueue(task: () => Promise<void>): void {
    // A task runs whether the one before it succeeded or failed.
    const running = this.tail ? this.tail.then(task, task) : task();
    const finished = running.finally(() => {
      if (this.tail === finished) {
        this.tail = undefined;
      }
    });
    this.tail = finished;
  }
}
