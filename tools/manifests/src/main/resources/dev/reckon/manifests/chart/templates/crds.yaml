{{- /* The CRDs are not in the release, whose rollback would take fields from every object. The operator installs them. */}}
{{- $crds := .Files.Get "files/crd-rules.yaml" | replace "reckon-chart-name" (include "reckon.uniquename" .) | fromYaml }}
{{- if and .Values.crds.enabled $crds.names }}
{{- $metadata := dict "name" (printf "%s-crds" (include "reckon.uniquename" .)) "labels" (include "reckon.labels" . | fromJson) "annotations" (include "reckon.kept" . | fromJson) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ toJson $metadata }}
rules:
  {{- toYaml $crds.rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{ toJson $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $metadata.name | quote }} }
subjects:
  - {kind: ServiceAccount, name: {{ include "reckon.fullname" . | quote }}, namespace: {{ .Release.Namespace | quote }} }
{{- if semverCompare ">=1.30-0" .Capabilities.KubeVersion.Version }}
---
{{- /* The history of a release may still have a chart with the CRDs in it. */}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{ omit $metadata "annotations" | toJson }}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [apiextensions.k8s.io], apiVersions: [v1], operations: [UPDATE], resources: [customresourcedefinitions], resourceNames: {{ toJson $crds.names }} }
  validations:
    - expression: >-
        !has(object.metadata.labels) || !('helm.sh/chart' in object.metadata.labels)
        || !has(oldObject.metadata.annotations) || !('reckon.dev/installed' in oldObject.metadata.annotations)
        || object.spec.versions == oldObject.spec.versions
      message: the operator keeps this CRD up to date, and a chart's copy of it could take fields from every object
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{ omit $metadata "annotations" | toJson }}
spec: {policyName: {{ $metadata.name | quote }}, validationActions: [Deny]}
{{- end }}
{{- end }}
