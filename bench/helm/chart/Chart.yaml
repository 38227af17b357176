apiVersion: v2
name: estate
description: The namespaces, workloads and policies of one cluster of examples/estate
type: application
version: 0.1.0
