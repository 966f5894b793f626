{{/*
The server's rules for addresses, so that a bad one fails the upgrade and not the gateway. They follow
src/workloads/egress.ts, and test/kubernetes/chart-values.test.ts holds both to one table.
*/}}

{{/* An IP address as a JSON list of its 4 bytes or its 8 groups. The list is empty if it is no address. */}}
{{- define "tenantry.addressParts" -}}
{{- $byte := `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)` }}
{{- $dotted := regexFind (printf `(^|:)%s(\.%s){3}$` $byte $byte) . | trimPrefix ":" }}
{{- $bytes := list }}
{{- range splitList "." $dotted | compact }}{{ $bytes = append $bytes (atoi .) }}{{ end }}
{{- $parts := $bytes }}
{{- if ne . $dotted }}
  {{- $parts = list }}
  {{- $text := lower . }}
  {{- with $bytes }}
    {{- $text = printf "%s%02x%02x:%02x%02x" (trimSuffix $dotted $text) (index . 0) (index . 1) (index . 2) (index . 3) }}
  {{- end }}
  {{- $side := "([0-9a-f]{1,4}(:[0-9a-f]{1,4})*)?" }}
  {{- $missing := sub 8 (regexFindAll "[^:]+" $text -1 | len) | int }}
  {{- if and (regexMatch (printf "^%s(::%s)?$" $side $side) $text) (contains "::" $text | ternary (gt $missing 0) (eq $missing 0)) }}
    {{- range regexFindAll "[^:]+" (replace "::" (print ":" (repeat $missing "0:")) $text) -1 }}
      {{- $parts = append $parts (print "0x" . | int) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- toJson $parts }}
{{- end }}

{{/* Fails unless the text is an address or a range. Takes a list: the value's name, the text, and what to say if it is neither. */}}
{{- define "tenantry.checkRange" -}}
{{- $name := index . 0 }}
{{- $text := index . 1 }}
{{- $address := regexReplaceAll `/\d{1,3}$` $text "" }}
{{- $parts := include "tenantry.addressParts" $address | fromJsonArray }}
{{- $isIPv4 := eq (len $parts) 4 }}
{{- $width := ternary 8 16 $isIPv4 }}
{{- $all := mul $width (len $parts) }}
{{- $bits := eq $address $text | ternary $all (base $text | atoi) }}
{{- if or (not $parts) (gt $bits $all) }}
  {{- fail (printf "%s: %s" $name (index . 2)) }}
{{- end }}
{{- $first := list }}
{{- $isAmbiguous := false }}
{{- range $index, $part := $parts }}
  {{- $size := 1 }}
  {{- range sub (mul $width (add1 $index)) $bits | max 0 | min $width | int | until }}{{ $size = mul $size 2 }}{{ end }}
  {{- $beyond := mod $part $size }}
  {{- $isAmbiguous = or $isAmbiguous (ne $beyond 0) }}
  {{- $first = append $first (sub $part $beyond | printf (ternary "%d" "%x" $isIPv4)) }}
{{- end }}
{{- if $isAmbiguous }}
  {{- $start := ternary (join "." $first) (regexReplaceAll "(^0|:0)(:0)+$" (join ":" $first) "::") $isIPv4 }}
  {{- fail (printf "%s: %s is ambiguous. Write %s for the one address, or %s/%d for the whole range." $name $text $address $start $bits) }}
{{- end }}
{{- end }}

{{/* A list's entries as the server reads them from its variable, in JSON. */}}
{{- define "tenantry.entries" -}}
{{ regexSplit `\s*,\s*` (join "," . | trim) -1 | compact | toJson }}
{{- end }}

{{- define "tenantry.checkProxies" -}}
{{- range include "tenantry.entries" . | fromJsonArray }}
  {{- $problem := printf "%q is not an IP address or range. Give those from which the proxy connects, such as 10.0.0.5, 10.244.0.0/16 or fd00::/64." . }}
  {{- include "tenantry.checkRange" (list "trustedProxies" . $problem) }}
{{- end }}
{{- end }}

{{- define "tenantry.checkEgress" -}}
{{- $name := "tenants.egress.allow" }}
{{- $entries := include "tenantry.entries" . | fromJsonArray }}
{{- range eq (join "," $entries | lower) "all" | ternary list $entries }}
  {{- $problem := printf `%q is not an IP address or range. Give entries such as 10.0.0.5, 10.0.0.0/8, 10.0.0.5:5432 and [fd00::5]:5432, or only "all". For a Service in the cluster, name its namespace in tenants.egress.namespaces.` . }}
  {{- $range := . }}
  {{- $port := 1 }}
  {{- if regexMatch `^([^:]+|\[.+\]):\d{1,5}$` . }}
    {{- $range = regexReplaceAll `:\d+$` . "" }}
    {{- $port = regexFind `\d+$` . | atoi }}
  {{- end }}
  {{- $range = regexReplaceAll `^\[(.*:.*)\]$` $range "${1}" }}
  {{- $parts := include "tenantry.addressParts" (splitList "/" $range | first) }}
  {{- if or (regexMatch `(?i)^(localhost|host\.tenantry\.internal)$` $range) (regexMatch `^\[(127(,\d+){3}|(0,){7}1)\]$` $parts) }}
    {{- fail (printf "%s: %q is each pod itself on Kubernetes. Give the host's address, or name a namespace in tenants.egress.namespaces." $name .) }}
  {{- end }}
  {{- $isMapped := hasPrefix "[0,0,0,0,0,65535," $parts }}
  {{- if or $isMapped (lt $port 1) (gt $port 65535) }}
    {{- fail (printf "%s: %s" $name $problem) }}
  {{- end }}
  {{- include "tenantry.checkRange" (list $name $range $problem) }}
{{- end }}
{{- end }}
