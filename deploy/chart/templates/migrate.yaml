{{- $job := dict "root" . "component" "migrate" "args" (list "migrate") "resources" .Values.worker.resources -}}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "memstream.name" $job }}
  labels: {{- include "memstream.labels" $job | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 3
  template:
    metadata:
      labels: {{- include "memstream.labels" $job | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- include "memstream.pod" $job | nindent 6 }}
