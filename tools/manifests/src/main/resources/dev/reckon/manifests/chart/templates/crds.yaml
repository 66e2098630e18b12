{{- /* They are here, and not in the folder crds, because Helm never upgrades those. Their text is in files, where it is no template. */}}
{{- if .Values.crds.enabled }}
{{- $conversions := (.Files.Get "files/conversions.yaml" | replace "reckon-chart-namespace" .Release.Namespace | replace "reckon-chart-name" (include "reckon.uniquename" .) | fromYaml) }}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
{{- $name := base $path | trimSuffix ".yaml" }}
{{- if not (include "reckon.isForeignCrd" (list $ $name)) }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $name | quote }}
  labels: {{ include "reckon.labels" $ }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  {{- if and $.Values.webhooks.enabled (hasKey $conversions $name) }}
  conversion: {{ get $conversions $name | toJson }}
  {{- end }}
  {{- $.Files.Get $path | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}
