# What the runtime's training run reconciles.
apiVersion: samples.reckon.dev/v1
kind: Page
metadata: {name: home}
spec: {html: <h1>Welcome</h1>}
---
apiVersion: samples.reckon.dev/v1
kind: WorkerPool
metadata: {name: mailers}
spec: {replicas: 2, image: "mailer:2.0"}
