apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
# A second writer gets in ahead of the operator's writes to this one.
apiVersion: samples.reckon.dev/v1
kind: Page
metadata: {name: home}
spec: {html: <h1>Welcome</h1>}
---
# Its spec changes in the middle of a pass.
apiVersion: samples.reckon.dev/v1
kind: Page
metadata: {name: news}
spec: {html: <h1>News</h1>}
---
# A rival keeps overwriting its ConfigMap.
apiVersion: samples.reckon.dev/v1
kind: Page
metadata: {name: pricing, namespace: shop}
spec: {html: <h1>10 a month</h1>}
---
# Nothing disturbs this one, so it costs nothing.
apiVersion: samples.reckon.dev/v1
kind: Page
metadata: {name: about}
spec: {html: <h1>About us</h1>}
---
# It is scaled up and down while its watches lag.
apiVersion: samples.reckon.dev/v1
kind: WorkerPool
metadata: {name: thumbnails}
spec: {replicas: 3, image: "thumbnailer:1.4"}
---
apiVersion: samples.reckon.dev/v1
kind: WorkerPool
metadata: {name: mailers}
spec: {replicas: 2, image: "mailer:2.0"}
---
apiVersion: samples.reckon.dev/v1
kind: Database
metadata: {name: users}
spec: {storage: 1024Mi, cpu: 1000m, memory: 1024Mi}
---
# Nothing binds its claim, so its StatefulSet is held back.
apiVersion: samples.reckon.dev/v1
kind: Database
metadata: {name: orders, namespace: shop}
spec:
  storage: 10Gi
  cpu: 500m
  memory: 2Gi
  config: {max_connections: "200"}
---
# Its bucket is in a stand-in for a storage service.
apiVersion: samples.reckon.dev/v1
kind: Bucket
metadata: {name: uploads}
spec: {quota: 100}
---
apiVersion: v1
kind: Secret
metadata: {name: storefront}
stringData: {host: users, password: only-for-the-demo}
---
# It asks for a ServiceMonitor, which this cluster does not serve.
apiVersion: samples.reckon.dev/v1
kind: WebApp
metadata: {name: storefront}
spec:
  image: storefront
  version: "1"
  replicas: 2
  secret: storefront
  monitoring: true
  template:
    metadata:
      labels: {team: shop}
---
# It is stored in v1, and its reconciler reads it in v2.
apiVersion: samples.reckon.dev/v1
kind: Schedule
metadata: {name: backup}
spec: {cron: 30 2 * * *, image: "backup:1"}
---
# One Router is ours, and the other is left to its own controller.
apiVersion: samples.reckon.dev/v1
kind: Router
metadata: {name: edge}
spec: {className: reckon}
---
apiVersion: samples.reckon.dev/v1
kind: Router
metadata: {name: mesh}
spec: {className: other}
---
apiVersion: samples.reckon.dev/v1
kind: Route
metadata: {name: storefront}
spec: {routers: [edge, mesh], host: shop.example.com}
---
# Its members are real processes. Change a flag to watch them roll.
apiVersion: samples.reckon.dev/v1
kind: EtcdCluster
metadata: {name: locks}
spec: {version: v3.5.21, storage: 1Gi}
