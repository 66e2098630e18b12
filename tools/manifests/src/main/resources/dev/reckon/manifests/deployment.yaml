apiVersion: apps/v1
kind: Deployment
metadata:
  name: $NAME
  namespace: $NAMESPACE
  labels:
    app.kubernetes.io/name: $NAME
spec:
  # One leads. The other keeps its caches warm, and is ready too, so a rolling update can finish.
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: $NAME
  template:
    metadata:
      labels:
        app.kubernetes.io/name: $NAME
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
        prometheus.io/path: /actuator/prometheus
    spec:
      serviceAccountName: $NAME
      # Passes drain for up to 20 s; then the Lease is released, and the webhooks and the web server stop.
      terminationGracePeriodSeconds: 45
      securityContext:
        # The image names its user. OpenShift assigns one, and refuses a Pod that asks for another.
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: $NAME
      containers:
        - name: operator
          image: $IMAGE
          args:
            - --reckon.leader-election.enabled=true
            - --reckon.crds.install=true
            # The kubelet and Prometheus come to the Pod's address. The dashboard still answers loopback only.
            - --server.address=0.0.0.0
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          # No CPU limit: a throttled leader is late to renew its Lease.
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 384Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: $NAME
  namespace: $NAMESPACE
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: $NAME
