{{- if .Values.keda.enabled }}
{{- $redis := .Values.keda.redis }}
{{- $login := dict "root" . "component" "redis" }}
{{- $prefix := .Values.env.MEMSTREAM_STREAM_PREFIX | default "memstream" }}
{{- if $redis.passwordKey }}
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: {{ include "memstream.name" $login }}
  labels: {{- include "memstream.labels" $login | nindent 4 }}
spec:
  secretTargetRef:
    - { parameter: password, name: {{ quote .Values.secretName }}, key: {{ quote $redis.passwordKey }} }
    {{- if $redis.usernameKey }}
    - { parameter: username, name: {{ quote .Values.secretName }}, key: {{ quote $redis.usernameKey }} }
    {{- end }}
{{- end }}
{{- range $name, $_ := .Values.stages }}
{{- $worker := dict "root" $ "component" $name }}
{{- $stage := include "memstream.stage" $worker | fromYaml }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ include "memstream.name" $worker }}
  labels: {{- include "memstream.labels" $worker | nindent 4 }}
spec:
  scaleTargetRef:
    name: {{ include "memstream.name" $worker }}
  minReplicaCount: {{ $stage.replicas }}
  maxReplicaCount: {{ max $stage.replicas $stage.maxReplicas }}
  # A handled entry is deleted, so a stream's length is its backlog. Naming a group would count only entries in hand.
  triggers:
    {{- range $source := eq $name "classify" | ternary (list "turns" $name) (list $name) }}
    {{- range $lane := list "" ":bulk" }}
    - type: redis-streams
      metadata:
        address: {{ required "keda.redis.address is required" $redis.address | quote }}
        databaseIndex: {{ quote $redis.database }}
        enableTLS: {{ quote $redis.tls }}
        stream: {{ printf "%s:%s%s" $prefix $source $lane | quote }}
        streamLength: {{ int $stage.backlogPerReplica | quote }}
      {{- if $redis.passwordKey }}
      authenticationRef:
        name: {{ include "memstream.name" $login }}
      {{- end }}
    {{- end }}
    {{- end }}
{{- end }}
{{- end }}
