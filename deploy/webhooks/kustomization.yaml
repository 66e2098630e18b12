# The sample app with its Schedule operator, whose webhooks the API server reaches through a Service.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
  - ../generated/webhooks
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --spring.profiles.active=webhooks}
