/** Runs jobs one at a time. With none waiting, a job starts at once, before any later key is seen. */
export class Turns {
  private last?: Promise<void>;

  take(job: () => Promise<void>): void {
    const turn = (this.last ? this.last.then(job, job) : job()).finally(() => {
      if (this.last === turn) {
        this.last = undefined;
      }
    });
    this.last = turn;
  }
}
