# yaml-language-server: $schema=tenantry.schema.json
## "tenantry apply" makes the server match this file, and "tenantry apply --dry-run" shows what would change.

## "tenantry apply --prune" removes only what a manifest of this name made, so give no other manifest the same.
name: my-manifest

functions:
  my-function:
    path: .
    language: nodejs
    public: true
    variables:
      GREETING: Hello
    # secrets: [my-function]

## To give the function a secret, uncomment its "secrets" line above and these lines.
## Then apply with the variable set: API_KEY=... tenantry apply
# secrets:
#   my-function:
#     api-key: { variable: API_KEY }

## To call the function every hour, uncomment these lines.
# schedules:
#   my-function-hourly:
#     functionName: my-function
#     cron: "0 * * * *"
