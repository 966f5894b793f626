/** The methods that a route, a schedule or a call may use, in the order in which menus and messages list them. */
export const httpMethods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'] as const;
export type HttpMethod = (typeof httpMethods)[number];

export function isHttpMethod(text: string | undefined): text is HttpMethod {
  return httpMethods.some((method) => method === text);
}
