# The workload alone. Apply ../base or ../namespaced, which add an account.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - ../generated/operator
