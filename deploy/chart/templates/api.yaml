{{- $api := dict "root" . "component" "api" "args" (list "api") "resources" .Values.api.resources "port" "http" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "memstream.name" $api }}
  labels: {{- include "memstream.labels" $api | nindent 4 }}
spec:
  replicas: {{ .Values.api.replicas }}
  selector:
    matchLabels: {{- include "memstream.selector" $api | nindent 6 }}
  template:
    metadata:
      labels: {{- include "memstream.labels" $api | nindent 8 }}
    spec: {{- include "memstream.pod" $api | nindent 6 }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "memstream.name" $api }}
  labels: {{- include "memstream.labels" $api | nindent 4 }}
spec:
  selector: {{- include "memstream.selector" $api | nindent 4 }}
  ports:
    - { name: http, port: 5602, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "memstream.name" $api }}
  labels: {{- include "memstream.labels" $api | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "memstream.selector" $api | nindent 6 }}
