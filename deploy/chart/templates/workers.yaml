{{- range $name, $_ := .Values.stages }}
{{- $worker := dict "root" $ "component" $name "args" (list "worker" $name) "port" "metrics" }}
{{- $stage := include "memstream.stage" $worker | fromYaml }}
{{- $_ := set $worker "resources" $stage.resources }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "memstream.name" $worker }}
  labels: {{- include "memstream.labels" $worker | nindent 4 }}
spec:
  {{- if not $.Values.keda.enabled }}
  replicas: {{ $stage.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "memstream.selector" $worker | nindent 6 }}
  template:
    metadata:
      labels: {{- include "memstream.labels" $worker | nindent 8 }}
    spec: {{- include "memstream.pod" $worker | nindent 6 }}
{{- end }}
