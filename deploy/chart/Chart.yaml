apiVersion: v2
name: tenantry
description: A multi-tenant control plane for serverless functions, driven through GraphQL
type: application
version: 0.2.0
appVersion: 0.2.0
# ValidatingAdmissionPolicy, and the sleep action of preStop hooks.
kubeVersion: ">=1.30.0-0"
