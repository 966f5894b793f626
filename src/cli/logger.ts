import { destination, type Logger, pino, stdTimeFunctions } from 'pino';

/** Logs go to stderr: readable on a terminal, and one JSON object for each line anywhere else. */
export async function createLogger(level: string): Promise<Logger> {
  const options = { level, base: undefined, timestamp: stdTimeFunctions.isoTime };
  if (!process.stderr.isTTY) {
    return pino(
      { ...options, formatters: { level: (label) => ({ level: label }) } },
      destination({ fd: 2, sync: true }),
    );
  }
  const { build } = await import('pino-pretty');
  return pino(
    options,
    build({ destination: 2, sync: true, singleLine: true, translateTime: 'SYS:HH:MM:ss' }),
  );
}
