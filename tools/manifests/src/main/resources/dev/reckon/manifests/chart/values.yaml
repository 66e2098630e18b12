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
extraEnvFrom: []
extraVolumes: []
extraVolumeMounts: []

crds:
  # Whether the operator installs and upgrades its CRDs. Turn it off where an administrator does that.
  enabled: true
  # Whether it also upgrades a CRD of its kinds that has come from elsewhere.
  takeOver: false
  annotations: {}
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
# Their fields are laid over those that meet the restricted Pod Security Standard. The user is the image's, unless you
# or the platform set another.
podSecurityContext: {}
securityContext: {}
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
# By default, the replicas prefer different nodes.
topologySpreadConstraints: []
priorityClassName: ""
