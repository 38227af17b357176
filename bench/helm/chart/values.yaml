# Each cluster supplies these. ../values.ts has their shape.
namespaces: []

# The rest holds for every app.
service:
  port: 80
  targetPort: 8080

readinessProbe:
  httpGet:
    path: /ready
    port: 8080

podSecurityContext:
  runAsGroup: 65532
  runAsNonRoot: true
  runAsUser: 65532
  seccompProfile:
    type: RuntimeDefault

securityContext:
  allowPrivilegeEscalation: false
  capabilities:
    drop:
      - ALL
