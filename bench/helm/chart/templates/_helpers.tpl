{{/* The labels that select an app's pods. Takes the app. */}}
{{- define "estate.selectorLabels" -}}
app.kubernetes.io/name: {{ .name }}
{{- end }}

{{/* The labels of an app's objects. Takes the app. */}}
{{- define "estate.labels" -}}
{{ include "estate.selectorLabels" . }}
{{- end }}

{{/* A NetworkPolicy peer. Takes a cidr, or an app's namespace and name. */}}
{{- define "estate.peer" -}}
{{- if .cidr -}}
- ipBlock:
    cidr: {{ .cidr }}
{{- else -}}
- namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: {{ .namespace }}
  podSelector:
    matchLabels:
      app.kubernetes.io/name: {{ .name }}
{{- end }}
{{- end }}
