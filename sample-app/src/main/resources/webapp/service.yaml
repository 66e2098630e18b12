apiVersion: v1
kind: Service
metadata:
  name: "$NAME"
  labels: {samples.reckon.dev/webapp: "$NAME"}
spec:
  selector: {samples.reckon.dev/webapp: "$NAME"}
  ports:
    - {name: http, port: 80, targetPort: http}
