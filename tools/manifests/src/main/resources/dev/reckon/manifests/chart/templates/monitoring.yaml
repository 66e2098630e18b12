{{- $name := include "reckon.uniquename" . }}
{{- if .Values.serviceMonitor.enabled }}
{{- $service := include "reckon.metadata" (list . (printf "%s-metrics" $name)) | fromJson }}
{{- $_ := set $service.labels "app.kubernetes.io/component" "metrics" }}
{{- $monitor := include "reckon.metadata" (list . $name) | fromJson }}
{{- $_ = merge $monitor.labels (include "reckon.texts" .Values.serviceMonitor.labels | fromJson) }}
---
apiVersion: v1
kind: Service
metadata: {{ toJson $service }}
spec:
  clusterIP: None
  # A replica that is not ready has metrics that say why.
  publishNotReadyAddresses: true
  selector: {{ include "reckon.selector" . }}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{ toJson $monitor }}
spec:
  selector:
    matchLabels: {{ set (include "reckon.selector" . | fromJson) "app.kubernetes.io/component" "metrics" | toJson }}
  endpoints:
    - {port: http, path: /actuator/prometheus}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
{{- $rule := include "reckon.metadata" (list . $name) | fromJson }}
{{- $_ := merge $rule.labels (include "reckon.texts" .Values.prometheusRule.labels | fromJson) }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{ toJson $rule }}
spec:
  {{- /* Each release alerts for its own replicas alone. */}}
  {{- regexReplaceAll "\\b(reckon_[a-z_]+)(\\{([^}]*)\\})?" (.Files.Get "files/alerts.yaml" | fromYaml | toYaml) (printf "${1}{namespace=~`%s`,${3}}" .Release.Namespace) | nindent 2 }}
{{- end }}
