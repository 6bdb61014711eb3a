{{/* These take a dict of `root`, the chart's context, and `component`: api, migrate or a stage. */}}

{{- define "memstream.name" -}}
{{ .root.Release.Name | trunc 40 | trimSuffix "-" }}-{{ .component }}
{{- end }}

{{- define "memstream.selector" -}}
app.kubernetes.io/name: memstream
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .component }}
{{- end }}

{{- define "memstream.labels" -}}
{{ include "memstream.selector" . }}
app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end }}

{{/* A stage's values, over those of every worker. */}}
{{- define "memstream.stage" -}}
{{- $stage := mergeOverwrite (deepCopy .root.Values.worker) (get .root.Values.stages .component) }}
{{- if lt (int $stage.replicas) 1 }}
{{- fail (printf "%s needs at least one replica" .component) }}
{{- end }}
{{- toYaml $stage }}
{{- end }}

{{/* A pod's spec. Also takes `args`, `resources`, and for a pod that stays, the `port` that its probes ask. */}}
{{- define "memstream.pod" -}}
{{- $values := .root.Values -}}
# Service links would set MEMSTREAM_* variables of their own.
enableServiceLinks: false
automountServiceAccountToken: false
terminationGracePeriodSeconds: 60
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: { type: RuntimeDefault }
imagePullSecrets: {{ toJson $values.image.pullSecrets }}
nodeSelector: {{ toJson $values.nodeSelector }}
tolerations: {{ toJson $values.tolerations }}
affinity: {{ toJson $values.affinity }}
containers:
  - name: {{ .component }}
    image: {{ required "image.repository is required" $values.image.repository }}:{{ $values.image.tag | default .root.Chart.AppVersion }}
    imagePullPolicy: {{ $values.image.pullPolicy }}
    args: {{ toJson .args }}
    envFrom:
      - secretRef: { name: {{ quote $values.secretName }} }
    env:
      {{- $fixed := dict "MEMSTREAM_HOST" "0.0.0.0" "MEMSTREAM_PORT" "5602" "MEMSTREAM_METRICS_PORT" "9602" }}
      {{- range $name, $value := merge $fixed $values.env }}
      - name: {{ $name }}
        {{- /* toJson writes a million as 1000000, where quote alone would write 1e+06. */}}
        value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
      {{- end }}
    resources: {{ toJson .resources }}
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: { drop: [ALL] }
    volumeMounts:
      - { name: cache, mountPath: /var/cache/memstream }
      - { name: tmp, mountPath: /tmp }
    {{- if .port }}
    ports:
      - { name: metrics, containerPort: 9602 }
      {{- if eq .port "http" }}
      - { name: http, containerPort: 5602 }
      {{- end }}
    # Ten minutes, since a first start may fetch the embedding model.
    startupProbe:
      httpGet: { path: /healthz, port: {{ .port }} }
      periodSeconds: 5
      failureThreshold: 120
    livenessProbe:
      httpGet: { path: /healthz, port: {{ .port }} }
      timeoutSeconds: 5
      failureThreshold: 6
    {{- end }}
    {{- if eq .component "api" }}
    readinessProbe:
      httpGet: { path: /readyz, port: http }
      periodSeconds: 5
      timeoutSeconds: 5
    lifecycle:
      # Keep answering until the Service has stopped sending requests here.
      preStop:
        exec: { command: [sleep, "5"] }
    {{- end }}
volumes:
  - name: tmp
    emptyDir: {}
  - name: cache
    {{- if and $values.modelCacheClaim (has .component (list "api" "classify" "extract" "embed" "deduplicate")) }}
    persistentVolumeClaim: { claimName: {{ quote $values.modelCacheClaim }} }
    {{- else }}
    emptyDir: {}
    {{- end }}
{{- end }}
