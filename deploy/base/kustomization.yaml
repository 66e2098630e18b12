# The sample app, watching every namespace.
# The operator installs the CRDs, so deleting this leaves them and their resources.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../generated/rbac
  - ../operator
