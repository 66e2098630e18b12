# The sample app, watching only the namespaces that sample-app/pom.xml lists as watchedNamespaces.
# The operator installs the CRDs, so deleting this leaves them and their resources.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../generated/rbac-namespaced
  - ../operator
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --reckon.namespaces=default
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --reckon.role-binding=reckon-sample
