apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: reckon-sample
  namespace: reckon-sample
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: reckon-sample
