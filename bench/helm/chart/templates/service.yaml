{{- range $namespace := .Values.namespaces }}
{{- range $app := .apps }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .name }}
  namespace: {{ $namespace.name }}
  labels:
    {{- include "estate.labels" $app | nindent 4 }}
spec:
  ports:
    - name: http
      port: {{ $.Values.service.port }}
      targetPort: {{ $.Values.service.targetPort }}
      protocol: TCP
  selector:
    {{- include "estate.selectorLabels" $app | nindent 4 }}
{{- with .loadBalancer }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $app.name }}-external
  namespace: {{ $namespace.name }}
  labels:
    {{- include "estate.labels" $app | nindent 4 }}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerIP: {{ .address }}
  {{- with .sourceRanges }}
  loadBalancerSourceRanges:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  ports:
    - name: http
      port: {{ $.Values.service.port }}
      targetPort: {{ $.Values.service.targetPort }}
      protocol: TCP
  selector:
    {{- include "estate.selectorLabels" $app | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
