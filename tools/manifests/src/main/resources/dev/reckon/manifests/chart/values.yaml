image:
  repository: $REPOSITORY
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
nameOverride: ""
fullnameOverride: ""

# One replica leads. The others keep their caches warm.
replicaCount: 2
# The heap follows the memory limit. There is no CPU limit, as a throttled leader is late to renew its Lease.
resources: $RESOURCES

# The namespaces to watch, each of which gets a Role. By default all, with a ClusterRole.
watchedNamespaces: []
restarts:
  # How many resources may restart their Pods at once for a reason other than their own edit. 0 is no limit.
  maxConcurrent: 5
# Further arguments, such as --reckon.workers=16, and further variables, as in a container's env.
extraArgs: []
extraEnv: []

crds:
  # Whether to install and upgrade the CRDs. Those that belong to another release, or to none, are left as they are.
  enabled: true
  # Whether to take those over too. Helm also needs --take-ownership for that.
  takeOver: false
webhooks:
  # It has no effect on an operator with no webhooks.
  enabled: true
probes:
  # An application with no web server has none.
  enabled: true
podDisruptionBudget:
  enabled: true
# These two need the Prometheus Operator's CRDs.
serviceMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

serviceAccount:
  annotations: {}
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
# By default, the replicas prefer different nodes.
topologySpreadConstraints: []
priorityClassName: ""
