{{- range $namespace := .Values.namespaces }}
{{- with .defaultRequests }}
---
apiVersion: v1
kind: LimitRange
metadata:
  name: sitewright-limits
  namespace: {{ $namespace.name }}
spec:
  limits:
    - type: Container
      defaultRequest:
        {{- toYaml . | nindent 8 }}
{{- end }}
{{- end }}
