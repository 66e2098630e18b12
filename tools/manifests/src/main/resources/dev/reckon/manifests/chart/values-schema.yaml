$schema: http://json-schema.org/draft-07/schema#
type: object
additionalProperties: false
definitions:
  # --set turns 1 and true into other types, which the templates turn back.
  text: &text {type: [string, number, boolean]}
  texts: &texts {type: object, additionalProperties: *text}
  objects: &objects {type: array, items: {type: object}}
  name: &name {type: [string, integer], pattern: "^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?)?$"}
  switch: &switch {type: object, additionalProperties: false, properties: {enabled: {type: boolean}}}
  monitoring: &monitoring {type: object, additionalProperties: false, properties: {enabled: {type: boolean}, labels: *texts}}
properties:
  # Helm gives these two to a chart that is another's dependency.
  global: {type: object}
  enabled: {type: boolean}
  image:
    type: object
    additionalProperties: false
    properties:
      repository: {type: string, minLength: 1}
      tag: *text
      pullPolicy: {enum: [Always, IfNotPresent, Never]}
  imagePullSecrets: *objects
  nameOverride: *name
  fullnameOverride: *name
  replicaCount: {type: integer, minimum: 0}
  resources: {type: object}
  watchedNamespaces: {type: array, uniqueItems: true, items: {allOf: [*name], minLength: 1}}
  restarts: {type: object, additionalProperties: false, properties: {maxConcurrent: {type: integer, minimum: 0}}}
  extraArgs: {type: array, items: *text}
  extraEnv:
    type: array
    items: {type: object, required: [name], properties: {name: {type: string}, value: *text, valueFrom: {type: object}}}
  crds: {type: object, additionalProperties: false, properties: {enabled: {type: boolean}, takeOver: {type: boolean}, annotations: *texts}}
  extraEnvFrom: *objects
  extraVolumes: *objects
  extraVolumeMounts: *objects
  podSecurityContext: {type: object}
  securityContext: {type: object}
  webhooks: *switch
  probes: *switch
  podDisruptionBudget: *switch
  serviceMonitor: *monitoring
  prometheusRule: *monitoring
  serviceAccount: {type: object, additionalProperties: false, properties: {annotations: *texts}}
  podAnnotations: *texts
  podLabels: *texts
  nodeSelector: *texts
  tolerations: *objects
  affinity: {type: object}
  topologySpreadConstraints: *objects
  priorityClassName: *text
