import express, { type Request, type Response } from 'express';
import { sendText } from './reply.ts';

interface BodyError extends Error {
  status?: number;
  type?: string;
}

/** Fills `request.body` and continues, or refuses the request. Other media types stay a readable stream. */
export function createBodyParser(limit: string) {
  const parsers = [
    express.json({ limit, strict: false }),
    express.urlencoded({ limit, extended: false }),
    express.text({ limit, type: 'text/*' }),
    express.raw({ limit }),
  ];

  function refuse(response: Response, error: BodyError): void {
    const text =
      error.type === 'entity.too.large'
        ? `The request body is larger than ${limit}.`
        : `The request body could not be read: ${error.message}`;
    sendText(response, error.status ?? 400, text);
  }

  return (request: Request, response: Response, proceed: () => void): void => {
    let index = request.headers['content-type'] === undefined ? parsers.length : 0;
    const next = (error?: unknown): void => {
      const parser = parsers[index++];
      if (error) refuse(response, error as BodyError);
      else if (parser && request.body === undefined) parser(request, response, next);
      else proceed();
    };
    next();
  };
}
