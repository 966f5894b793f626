<?php

/** Greets the caller: GET ?name=Ada answers {"message":"Hello, Ada!","hasApiKey":false}. */
function handler(array $context)
{
    $greeting = getenv('GREETING') ?: 'Hello';
    $name = $context['request']->getQueryParams()['name'] ?? 'world';
    $apiKey = readSecret($context['request'], 'my-function', 'api-key');
    $response = $context['response']->withHeader('Content-Type', 'application/json');
    $response->getBody()->write(json_encode(['message' => "$greeting, $name!", 'hasApiKey' => $apiKey !== null]));
    return $response;
}

/** Each key of a secret is a file, once tenantry.yaml gives the function that secret. */
function readSecret($request, string $secret, string $key): ?string
{
    $tenant = $request->getHeaderLine('X-Fission-Function-Namespace');
    $path = getenv('TENANTRY_SECRETS_DIR') . "/$tenant/$secret/$key";
    return is_file($path) ? file_get_contents($path) : null;
}
