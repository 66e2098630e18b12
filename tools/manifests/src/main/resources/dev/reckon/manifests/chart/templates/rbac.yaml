{{- $account := include "reckon.fullname" . }}
{{- $unique := include "reckon.uniquename" . }}
{{- $rules := .Files.Get "files/rules.yaml" | replace "reckon-chart-name" $unique | fromYaml }}
{{- $roles := list (dict "name" (printf "%s-self" $account) "namespace" .Release.Namespace "rules" $rules.own) }}
{{- if .Values.watchedNamespaces }}
{{- $spare := include "reckon.hasSpareRoles" . }}
{{- $watching := concat $rules.namespaced (ternary list $rules.spare (empty $spare)) }}
{{- range include "reckon.watched" . | splitList "," }}
{{- $roles = append $roles (dict "name" $unique "namespace" . "rules" $watching) }}
{{- /* The operator binds this one itself, while a resource in that namespace has its finalizer. */}}
{{- if $spare }}{{ $roles = append $roles (dict "name" (printf "%s-spare-%s" $unique .) "rules" $watching "unbound" true) }}{{ end }}
{{- end }}
{{- $roles = append $roles (dict "name" $unique "rules" $rules.cluster) }}
{{- else }}
{{- /* An earlier revision may have watched some namespaces, and left its spare bindings there. */}}
{{- $sweep := dict "apiGroups" (list "rbac.authorization.k8s.io") "resources" (list "rolebindings") "resourceNames" (list (printf "%s-spare" $unique)) "verbs" (list "delete" "list" "patch") }}
{{- $roles = append $roles (dict "name" $unique "rules" (concat $rules.namespaced $rules.cluster (list $sweep))) }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata: {{ set (include "reckon.metadata" (list . $account) | fromJson) "annotations" (merge (include "reckon.texts" .Values.serviceAccount.annotations | fromJson) (include "reckon.kept" . | fromJson)) | toJson }}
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
{{- if not .unbound }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{ $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ .name | quote }} }
subjects:
  - {kind: ServiceAccount, name: {{ $account | quote }}, namespace: {{ $.Release.Namespace | quote }} }
{{- end }}
{{- end }}
{{- end }}
