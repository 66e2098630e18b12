apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: "$NAME"
spec:
  selector:
    matchLabels: {samples.reckon.dev/webapp: "$NAME"}
  endpoints:
    - port: http
