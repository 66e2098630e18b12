# Route stands for someone else's kind. The build makes its class from this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: routes.samples.reckon.dev
spec:
  group: samples.reckon.dev
  scope: Namespaced
  names: {kind: Route, plural: routes, singular: route}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          description: A host that asks to be served by some routers.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              properties:
                routers:
                  description: The names of Routers in its namespace.
                  type: array
                  items: {type: string}
                host:
                  description: A DNS name.
                  type: string
            status:
              type: object
              properties:
                parents:
                  description: What each router's controller says of it.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    properties:
                      controller: {type: string}
                      router: {type: string}
                      accepted: {type: boolean}
