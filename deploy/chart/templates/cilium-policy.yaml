{{- /*
Under Cilium, a NetworkPolicy reaches an API server on a node only by opening its port at every address. Tenants'
policies do not do that for these two ports, where much else listens.
*/}}
{{- if .Capabilities.APIVersions.Has "cilium.io/v2/CiliumClusterwideNetworkPolicy" -}}
apiVersion: cilium.io/v2
kind: CiliumClusterwideNetworkPolicy
metadata:
  name: tenantry-api-server
  labels: {{- include "tenantry.labels" . | nindent 4 }}
specs:
  {{- range $key, $values := dict "executorType" (list "poolmgr" "newdeploy") "owner" (list "buildermgr") }}
  - endpointSelector:
      matchLabels: { app.kubernetes.io/managed-by: tenantry }
      matchExpressions:
        - { key: {{ $key }}, operator: In, values: {{ toJson $values }} }
    egress:
      - toEntities: [kube-apiserver]
        toPorts:
          - ports: [{ port: '443', protocol: TCP }, { port: '8443', protocol: TCP }]
  {{- end }}
{{- end }}
