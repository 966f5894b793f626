import type { Language } from '../generated/operations.ts';

/** What a new function begins as. Each logs a line, so that the first call shows both an answer and a log. */
export const starters: Record<Language, string> = {
  NODEJS: `export default async function ({ request }) {
  const name = request.query.name ?? 'world';
  console.log('greeting', name);
  return { status: 200, body: { hello: name } };
}
`,
  PYTHON: `def main(event, context):
    name = event["query"].get("name", "world")
    print("greeting", name)
    return {"hello": name}
`,
  GO: `package main

import (
	"fmt"
	"net/http"
)

func Handler(w http.ResponseWriter, r *http.Request) {
	fmt.Println("greeting world")
	fmt.Fprintln(w, "Hello, world")
}
`,
  RUBY: `def handler(context)
  name = context.request.params.fetch('name', 'world')
  puts "greeting #{name}"
  [200, { 'content-type' => 'text/plain' }, ["Hello, #{name}"]]
end
`,
  PHP: `<?php

function handler(array $context)
{
    $name = $context['request']->getQueryParams()['name'] ?? 'world';
    error_log("greeting $name");
    $response = $context['response']->withHeader('Content-Type', 'text/plain');
    $response->getBody()->write("Hello, $name");
    return $response;
}
`,
};
