apiVersion: ${apiGroup}/v1
kind: ${kind}
metadata:
  name: first
spec:
  title: Novels
  size: 2
