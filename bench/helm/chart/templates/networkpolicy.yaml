{{- range $namespace := .Values.namespaces }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default-deny
  namespace: {{ .name }}
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: allow-dns
  namespace: {{ .name }}
spec:
  podSelector: {}
  policyTypes:
    - Egress
  egress:
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
      ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
{{- range $app := .apps }}
{{- if or .callers .callees }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: app-{{ .name }}
  namespace: {{ $namespace.name }}
spec:
  podSelector:
    matchLabels:
      {{- include "estate.selectorLabels" $app | nindent 6 }}
  policyTypes:
    {{- if .callers }}
    - Ingress
    {{- end }}
    {{- if .callees }}
    - Egress
    {{- end }}
  {{- with .callers }}
  ingress:
    {{- range . }}
    - from:
        {{- include "estate.peer" . | nindent 8 }}
      ports:
        - port: {{ $.Values.service.targetPort }}
          protocol: TCP
    {{- end }}
  {{- end }}
  {{- with .callees }}
  egress:
    {{- range . }}
    - to:
        {{- include "estate.peer" . | nindent 8 }}
      ports:
        {{- /* An address is that of a load balancer, which listens on the Service's port. */}}
        - port: {{ if .cidr }}{{ $.Values.service.port }}{{ else }}{{ $.Values.service.targetPort }}{{ end }}
          protocol: TCP
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
