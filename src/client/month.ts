export interface Range {
  readonly from: string;
  /** It is not included. */
  readonly to: string;
}

/** In UTC. */
export function monthAround(time: string): Range {
  const date = new Date(time);
  const start = (ahead: number) => new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + ahead));
  return { from: start(0).toISOString(), to: start(1).toISOString() };
}
