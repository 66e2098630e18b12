{{- /* No caBundle is here. The operator writes it, and so an upgrade leaves it as it is. */}}
{{- $text := .Files.Get (ternary "files/webhooks.yaml" "files/webhooks-namespaced.yaml" (empty .Values.watchedNamespaces)) }}
{{- if and .Values.webhooks.enabled $text }}
{{- $text = $text | replace "reckon-chart-watched" (include "reckon.watched" . | replace "," "\", \"") | replace "reckon-chart-namespace" .Release.Namespace | replace "reckon-chart-name" (include "reckon.uniquename" .) }}
{{- range (fromYaml $text).items }}
{{- $_ := set .metadata "labels" (include "reckon.labels" $ | fromJson) }}
{{- if eq .kind "Service" }}{{ $_ = set .spec "selector" (include "reckon.selector" $ | fromJson) }}{{ end }}
{{- range .subjects }}{{ $_ = set . "name" (include "reckon.fullname" $) }}{{ end }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
