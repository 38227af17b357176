language: typescript
app: node bin/sitewright.js synth
# cdk8s deletes this folder before every run, so it must never be dist/, where Sitewright publishes the Flux tree.
output: .cdk8s
