{{/* A value as text, also where Helm has read it as a number or a boolean. */}}
{{- define "reckon.text" -}}
{{- if kindIs "string" . }}{{ . }}{{ else }}{{ toJson . }}{{ end -}}
{{- end }}

{{/* A map of such values, as JSON. */}}
{{- define "reckon.texts" -}}
{{- $texts := dict }}
{{- range $key, $value := . }}{{ $_ := set $texts $key (include "reckon.text" $value) }}{{ end -}}
{{ toJson $texts }}
{{- end }}

{{- define "reckon.name" -}}
{{ include "reckon.text" (.Values.nameOverride | default .Chart.Name) }}
{{- end }}

{{/* The name of the objects in the release's namespace. It leaves room for their suffixes. */}}
{{- define "reckon.fullname" -}}
{{- $name := include "reckon.name" . }}
{{- $full := ternary .Release.Name (printf "%s-%s" .Release.Name $name) (contains $name .Release.Name) | replace "." "-" -}}
{{ include "reckon.text" (.Values.fullnameOverride | default $full) | trunc 54 | trimAll "-" }}
{{- end }}

{{/* The name of those that all releases can see. It differs for each release, and is also good for a Service. */}}
{{- define "reckon.uniquename" -}}
{{ regexReplaceAll "^[0-9]" (include "reckon.fullname" .) "r${0}" | trunc 44 | trimAll "-" }}-{{ printf "%s/%s" .Release.Namespace .Release.Name | sha256sum | trunc 8 }}
{{- end }}

{{- define "reckon.selector" -}}
{{ dict "app.kubernetes.io/name" (include "reckon.name" .) "app.kubernetes.io/instance" .Release.Name | toJson }}
{{- end }}

{{- define "reckon.labels" -}}
{{- $version := regexReplaceAll "[^A-Za-z0-9_.-]" .Chart.AppVersion "_" | trunc 63 | trimAll "-_." }}
{{- $chart := printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | trunc 63 | trimAll "-_." -}}
{{ dict "helm.sh/chart" $chart "app.kubernetes.io/version" $version "app.kubernetes.io/managed-by" .Release.Service | merge (include "reckon.selector" . | fromJson) | toJson }}
{{- end }}

{{/* The metadata of an object in the release's namespace, from the context and a name. */}}
{{- define "reckon.metadata" -}}
{{ dict "name" (index . 1) "namespace" (first .).Release.Namespace "labels" (include "reckon.labels" (first .) | fromJson) | toJson }}
{{- end }}

{{/* The watched namespaces, separated by commas. */}}
{{- define "reckon.watched" -}}
{{- range $index, $namespace := .Values.watchedNamespaces }}{{ if $index }},{{ end }}{{ include "reckon.text" $namespace }}{{ end -}}
{{- end }}

{{/* The annotations of what an operator needs after its uninstallation, to take its conversion out of the CRDs. */}}
{{- define "reckon.kept" -}}
{{- $converts := and .Values.crds.enabled .Values.webhooks.enabled (.Files.Get "files/crd-rules.yaml" | fromYaml).converts -}}
{{ ternary (dict "helm.sh/resource-policy" "keep") dict (eq (toString $converts) "true") | toJson }}
{{- end }}

{{/* Is "true" if the rights in a watched namespace outlast its deletion. That takes ClusterRoles, which not every release may have. */}}
{{- define "reckon.hasSpareRoles" -}}
{{- if and .Values.watchedNamespaces (or .Values.crds.enabled (.Files.Get "files/rules.yaml" | fromYaml).cluster) }}true{{ end -}}
{{- end }}
