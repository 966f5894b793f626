<?php

/** Greets the caller: GET ?name=Ada answers {"hello":"Ada"}. */
function handler(array $context)
{
    $name = $context['request']->getQueryParams()['name'] ?? 'world';
    $response = $context['response']->withHeader('Content-Type', 'application/json');
    $response->getBody()->write(json_encode(['hello' => $name]));
    return $response;
}
