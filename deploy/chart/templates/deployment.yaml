{{- $storage := include "tenantry.storage" . }}
{{- $database := include "tenantry.database" . | fromYaml }}
{{- $rolls := ne $storage "ReadWriteOnce" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tenantry
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "tenantry.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "tenantry.selector" . | nindent 6 }}
  strategy:
    {{- if $rolls }}
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
    {{- else }}
    # A new pod on another node could not mount the volume while the old one has it.
    type: Recreate
    {{- end }}
  template:
    metadata:
      labels: {{- include "tenantry.labels" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: tenantry
      # The Service named tenantry would otherwise set TENANTRY_PORT.
      enableServiceLinks: false
      # The preStop sleep, the drain, and time to close.
      terminationGracePeriodSeconds: {{ add 10 (.Values.settings.TENANTRY_DRAIN_SECONDS | default 25) }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: gateway
          image: {{ include "tenantry.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          env: {{- include "tenantry.env" . | trim | nindent 12 }}
          ports:
            - { name: api, containerPort: 4000 }
            - { name: router, containerPort: 8888 }
            - { name: metrics, containerPort: {{ .Values.metrics.port }} }
          startupProbe:
            httpGet: { path: /healthz, port: api }
            periodSeconds: 1
            failureThreshold: 120
          # Patient, since restarting a server that is only busy drops its calls.
          livenessProbe:
            httpGet: { path: /healthz, port: api }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: api }
            periodSeconds: 2
            timeoutSeconds: 5
          {{- if $rolls }}
          # Time for every node to stop sending calls here, before the ports close.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          {{- end }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          resources: {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            # One process locks the data directory, so each pod has its own.
            - { name: data, mountPath: /data }
            {{- if ne $storage "S3" }}
            # Only this folder outlasts the pod, so the server keeps its SQLite history here too.
            - { name: archives, mountPath: /data/archives }
            {{- end }}
            {{- if $database.caSecret }}
            - { name: database-ca, mountPath: /etc/tenantry/database, readOnly: true }
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        - { name: data, emptyDir: {} }
        {{- if ne $storage "S3" }}
        - name: archives
          persistentVolumeClaim:
            claimName: {{ include "tenantry.claim" . | quote }}
        {{- end }}
        {{- with $database.caSecret }}
        # Only the certificate, since such a Secret often has the CA's private key as well.
        - name: database-ca
          secret:
            secretName: {{ quote . }}
            items: [{ key: {{ quote $database.caKey }}, path: ca.crt }]
        {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "tenantry.selector" . | nindent 14 }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- range $field, $value := pick .Values "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
