# Prometheus alert rules for an operator built on Reckon. List this file under rule_files, or use it as the spec of a
# PrometheusRule. Each expression ends in its threshold.
groups:
  - name: reckon
    rules:
      - alert: ReckonNoLeader
        # The second half keeps the alert up for an hour after the last replica has gone, and its series with it.
        expr: |
          (
            max by (namespace, job) (reckon_leader)
            or 0 * max by (namespace, job) (max_over_time(reckon_leader[1h]))
          ) < 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of {{ $labels.job }} runs passes.
          description: Check that a replica is running, and that it may get, create and update its Lease.

      - alert: ReckonNotReady
        expr: reckon_ready < 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} of {{ $labels.job }} is not ready."
          description: The top of its dashboard, at /reckon, gives the cause and the cure.

      - alert: ReckonResourcesFailing
        expr: max by (namespace, job, reconciler) (reckon_resources{state="failed"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Resources of {{ $labels.reconciler }} keep failing.
          description: /reckon/resources?state=failed lists them with their errors.

      - alert: ReckonPassStuck
        expr: max by (namespace, job, reconciler) (reckon_resources{state="stuck"}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A pass of {{ $labels.reconciler }} has timed out and has not returned.
          description: /reckon/resources?state=stuck names the resource. Take a thread dump, then restart the operator.

      - alert: ReckonWriteLoop
        expr: max by (namespace, job, reconciler) (reckon_resources{state="looping"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Writes of {{ $labels.reconciler }} do not settle.
          description: /reckon/resources?state=looping names the field, and the rival if there is one.

      - alert: ReckonRestartStalled
        expr: max by (namespace, job) (reckon_restarts_oldest_seconds) > 1800
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A staged restart has not become ready, and holds up others.
          description: /reckon names the resources that hold the places.

      - alert: ReckonQueueSlow
        expr: |
          histogram_quantile(0.9, sum by (namespace, job, reconciler, le) (rate(reckon_queue_wait_seconds_bucket[5m]))) > 10
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Work for {{ $labels.reconciler }} waits over 10 s for a worker.
          description: Raise reckon.workers, or make the passes shorter.

      - alert: ReckonWatchLagging
        expr: max by (namespace, job, resource) (reckon_watch_lag_seconds) > 30
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The watch of {{ $labels.resource }} is over 30 s behind.
          description: Changes by others are seen late. Check the API server's load, and any proxy in between.

      - alert: ReckonApiErrors
        # Code 0 is a request with no answer. 404 and 409 are routine.
        expr: |
          (
            sum by (namespace, job) (rate(reckon_api_requests_total{code=~"0|401|403|429|5.."}[5m]))
            or 0 * sum by (namespace, job) (rate(reckon_api_requests_total[5m]))
          ) / sum by (namespace, job) (rate(reckon_api_requests_total[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 10% of the API requests of {{ $labels.job }} fail.
          description: For 401 and 403, check its credentials and RBAC; for the rest, the API server.

      - alert: ReckonWebhookFailing
        expr: sum by (namespace, job, hook) (rate(reckon_webhook_requests_total{result="error"}[5m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The webhook {{ $labels.hook }} of {{ $labels.job }} fails, so requests are refused.
          description: The operator's log has the exception, and its dashboard the latest objects.

      - alert: ReckonWebhookCertificateExpiring
        expr: min by (namespace, job) (reckon_webhook_certificate_remaining_seconds) < 604800
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The webhook certificate of {{ $labels.job }} expires within a week.
          description: It should have been replaced by now. The operator's readiness names what is in the way.
