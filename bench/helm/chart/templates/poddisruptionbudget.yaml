{{- range $namespace := .Values.namespaces }}
{{- range $app := .apps }}
{{- if gt (int .replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ .name }}
  namespace: {{ $namespace.name }}
  labels:
    {{- include "estate.labels" $app | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "estate.selectorLabels" $app | nindent 6 }}
{{- end }}
{{- end }}
{{- end }}
