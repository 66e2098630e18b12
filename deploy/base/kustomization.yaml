# The sample app, watching every namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../generated/crds
  - ../generated/rbac
  - ../operator
