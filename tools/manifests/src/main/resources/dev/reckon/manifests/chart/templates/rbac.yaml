{{- $rules := .Files.Get "files/rules.yaml" | fromYaml }}
{{- $account := include "reckon.fullname" . }}
{{- $unique := include "reckon.uniquename" . }}
{{- $roles := list (dict "name" (printf "%s-self" $account) "namespace" .Release.Namespace "rules" $rules.own) }}
{{- if .Values.watchedNamespaces }}
{{- range include "reckon.watched" . | splitList "," }}
{{- $roles = append $roles (dict "name" $unique "namespace" . "rules" $rules.namespaced) }}
{{- end }}
{{- $roles = append $roles (dict "name" $unique "rules" $rules.cluster) }}
{{- else }}
{{- $roles = append $roles (dict "name" $unique "rules" (concat $rules.namespaced $rules.cluster)) }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata: {{ set (include "reckon.metadata" (list . $account) | fromJson) "annotations" (include "reckon.texts" .Values.serviceAccount.annotations | fromJson) | toJson }}
{{- range $roles }}
{{- if .rules }}
{{- $kind := ternary "Role" "ClusterRole" (hasKey . "namespace") }}
{{- $metadata := set (pick . "name" "namespace") "labels" (include "reckon.labels" $ | fromJson) | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{ $metadata }}
rules:
  {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{ $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ .name | quote }} }
subjects:
  - {kind: ServiceAccount, name: {{ $account | quote }}, namespace: {{ $.Release.Namespace | quote }} }
{{- end }}
{{- end }}
