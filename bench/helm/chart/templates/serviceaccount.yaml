{{- range $namespace := .Values.namespaces }}
{{- range $app := .apps }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .name }}
  namespace: {{ $namespace.name }}
  labels:
    {{- include "estate.labels" $app | nindent 4 }}
automountServiceAccountToken: false
{{- end }}
{{- end }}
