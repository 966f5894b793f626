import os
from pathlib import Path


def main(event: dict, context: object) -> dict:
    """Greets the caller: GET ?name=Ada answers {"message":"Hello, Ada!","hasApiKey":false}."""
    name = event["query"].get("name", "world")
    api_key = read_secret(context.namespace, "my-function", "api-key")
    return {"message": f"{os.environ.get('GREETING', 'Hello')}, {name}!", "hasApiKey": bool(api_key)}


def read_secret(tenant: str, secret: str, key: str) -> str | None:
    """Each key of a secret is a file, once tenantry.yaml gives the function that secret."""
    path = Path(os.environ.get("TENANTRY_SECRETS_DIR", "/secrets"), tenant, secret, key)
    return path.read_text(encoding="utf-8") if path.exists() else None
