/** A failure with the status that Fission's protocol gives it. */
export class FetchError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function requirePlainName(filename: string): void {
  if (!/^\w[\w.-]*$/.test(filename))
    throw new FetchError(400, `${JSON.stringify(filename)} is not a plain file name.`);
}
