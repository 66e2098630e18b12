# The properties that the engine keeps in every status. The limits are those of Kubernetes' own conditions.
observedGeneration:
  description: The metadata.generation that this status describes.
  type: integer
  format: int64
reckonRecords:
  description: What each reconciler remembers of this resource. Only the operator may write it.
  type: object
  additionalProperties:
    type: string
conditions:
  description: The state of the resource, one aspect for each type.
  type: array
  x-kubernetes-list-type: map
  x-kubernetes-list-map-keys: [type]
  items:
    type: object
    required: [type, status, reason, message, lastTransitionTime]
    properties:
      type:
        description: The aspect, such as Ready.
        type: string
      status:
        description: Whether it holds.
        type: string
        enum: ["True", "False", "Unknown"]
      reason:
        description: Why, as one word for programs.
        type: string
        minLength: 1
        maxLength: 1024
      message:
        description: Why, for people.
        type: string
        maxLength: 32768
      observedGeneration:
        description: The metadata.generation that this condition describes.
        type: integer
        format: int64
      lastTransitionTime:
        description: When the status last changed.
        type: string
        format: date-time
