{{- /* The Pod is that of the manifests for kustomize, with the values laid over it. */}}
{{- $name := include "reckon.fullname" . }}
{{- $selector := include "reckon.selector" . | fromJson }}
{{- $template := .Files.Get "files/pod.yaml" | fromYaml }}
{{- $pod := $template.spec }}
{{- $container := first $pod.containers }}

{{- /* The Lease's name is fixed, or an upgrade that changes the namespaces would have two leaders for a while. */}}
{{- $args := append $container.args (printf "--reckon.leader-election.lease-name=%s" $name) }}
{{- with include "reckon.watched" . }}{{ $args = append $args (printf "--reckon.namespaces=%s" .) }}{{ end }}
{{- if hasKey (.Values.restarts | default dict) "maxConcurrent" }}
{{- $args = append $args (printf "--reckon.restarts.max-concurrent=%d" (int .Values.restarts.maxConcurrent)) }}
{{- end }}
{{- if or (include "reckon.hasSpareRoles" .) (empty .Values.watchedNamespaces) }}{{ $args = append $args (printf "--reckon.role-binding=%s" (include "reckon.uniquename" .)) }}{{ end }}
{{- if not .Values.crds.enabled }}{{ $args = without $args "--reckon.crds.install=true" }}{{ end }}
{{- if .Values.crds.takeOver }}{{ $args = append $args "--reckon.crds.take-over=true" }}{{ end }}
{{- range $key, $value := .Values.crds.annotations }}
{{- $args = append $args (printf "--reckon.crds.annotations[%s]=%s" $key (include "reckon.text" $value)) }}
{{- end }}
{{- if not .Values.webhooks.enabled }}
{{- $args = append $args "--reckon.webhooks.enabled=false" }}
{{- else if .Files.Get "files/webhooks.yaml" }}
{{- $args = append $args (printf "--reckon.webhooks.name=%s-webhooks" (include "reckon.uniquename" .)) }}
{{- $args = append $args "--reckon.webhooks.shutdown-delay=5s" }}
{{- end }}
{{- $extra := list }}
{{- range .Values.extraArgs }}
{{- $argument := include "reckon.text" . }}
{{- $extra = append $extra $argument }}
{{- /* It replaces one of the chart's, as Spring would join the two values. */}}
{{- range $args }}{{ if eq (splitList "=" . | first) (splitList "=" $argument | first) }}{{ $args = without $args . }}{{ end }}{{ end }}
{{- end }}
{{- $env := list }}
{{- range .Values.extraEnv }}
{{- $env = append $env (ternary (set (deepCopy .) "value" (include "reckon.text" .value)) . (hasKey . "value")) }}
{{- end }}

{{- $tag := include "reckon.text" .Values.image.tag | default .Chart.AppVersion }}
{{- $_ := set $container "image" (printf "%s:%s" .Values.image.repository $tag) }}
{{- $_ = set $container "imagePullPolicy" .Values.image.pullPolicy }}
{{- $_ = set $container "args" (concat $args $extra) }}
{{- $_ = set $container "resources" .Values.resources }}
{{- with $env }}{{ $_ = set $container "env" . }}{{ end }}
{{- with .Values.extraEnvFrom }}{{ $_ = set $container "envFrom" . }}{{ end }}
{{- range $key, $value := .Values.securityContext }}{{ $_ = set $container.securityContext $key $value }}{{ end }}
{{- range $key, $value := .Values.podSecurityContext }}{{ $_ = set $pod.securityContext $key $value }}{{ end }}
{{- $_ = set $container "volumeMounts" (concat $container.volumeMounts (.Values.extraVolumeMounts | default list)) }}
{{- $_ = set $pod "volumes" (concat $pod.volumes (.Values.extraVolumes | default list)) }}
{{- if not .Values.probes.enabled }}
{{- range list "startupProbe" "livenessProbe" "readinessProbe" }}{{ $_ = unset $container . }}{{ end }}
{{- end }}
{{- $_ = set $pod "serviceAccountName" $name }}
{{- $_ = set (first $pod.topologySpreadConstraints).labelSelector "matchLabels" $selector }}
{{- range $key := list "imagePullSecrets" "tolerations" "affinity" "topologySpreadConstraints" }}
{{- with get $.Values $key }}{{ $_ = set $pod $key . }}{{ end }}
{{- end }}
{{- with .Values.nodeSelector }}{{ $_ = set $pod "nodeSelector" (include "reckon.texts" . | fromJson) }}{{ end }}
{{- with .Values.priorityClassName }}{{ $_ = set $pod "priorityClassName" (include "reckon.text" .) }}{{ end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{ include "reckon.metadata" (list . $name) }}
spec:
  replicas: {{ int .Values.replicaCount }}
  selector:
    matchLabels: {{ toJson $selector }}
  template:
    metadata:
      labels: {{ merge (include "reckon.labels" . | fromJson) (include "reckon.texts" .Values.podLabels | fromJson) | toJson }}
      annotations: {{ merge (include "reckon.texts" .Values.podAnnotations | fromJson) $template.metadata.annotations | toJson }}
    spec: {{ toPrettyJson $pod | nindent 6 }}
{{- if .Values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{ include "reckon.metadata" (list . $name) }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ toJson $selector }}
{{- end }}
