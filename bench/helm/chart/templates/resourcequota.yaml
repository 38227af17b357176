{{- range $namespace := .Values.namespaces }}
{{- with .quota }}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: sitewright-quota
  namespace: {{ $namespace.name }}
spec:
  hard:
    {{- toYaml . | nindent 4 }}
{{- end }}
{{- end }}
