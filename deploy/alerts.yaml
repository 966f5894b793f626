# Alert rules for Prometheus. docs/guides/operations.md says what to do about each.
# Replicas are grouped by `job` and `namespace`, which a ServiceMonitor sets for each installation.
groups:
  - name: tenantry
    rules:
      - alert: TenantryTenantStuck
        expr: max by (job, namespace, tenant, phase) (tenantry_tenant_unsettled_seconds) > 600
        labels:
          severity: warning
        annotations:
          summary: Tenant {{ $labels.tenant }} has been {{ $labels.phase }} for over 10 minutes.
          description: Its lastError names the part and the cause.

      # A watch that stalls and reopens is up at almost every scrape, so its failures count too.
      # Their window is shorter than the wait, so that one burst of them is not enough.
      - alert: TenantryWatchStale
        expr: tenantry_watch_up == 0 or increase(tenantry_watch_failures_total[3m]) >= 2
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The watch of {{ $labels.watch }} on {{ $labels.instance }} is down or keeps breaking.
          description: Warm calls go on, but changes in the cluster are seen late or not at all.

      - alert: TenantryNoLeader
        expr: max by (job, namespace) (tenantry_leader) == 0 or absent(tenantry_leader)
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: No replica of Tenantry leads, or none can be scraped.
          description: The API, onboarding, builds and schedules wait for a leader.

      # The wait lets a database restart or fail over, which the server rides out from memory.
      - alert: TenantryHistoryDown
        expr: tenantry_history_up == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: The history store takes no writes from {{ $labels.instance }}.
          description: Calls go on, but most mutations are refused, and history is lost once memory for it is full.

      - alert: TenantryHistoryLost
        expr: sum by (job, namespace, kind) (increase(tenantry_history_lost_total[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: History of the kind {{ $labels.kind }} was lost in the last 15 minutes.
          description: It could not be stored, and reports that cover this time are incomplete.

      # A tenant that is resumed has old jobs at once, so the queue must also have had a due job some minutes ago.
      # `for` would not do: the series has gaps in a change of leader, and while a lone job waits for an instance.
      - alert: TenantryJobQueueOld
        expr: |
          max by (job, namespace, function_namespace, function_name) (tenantry_job_oldest_due_seconds) > 900
          and on (job, namespace, function_namespace, function_name)
          max_over_time(tenantry_job_oldest_due_seconds[5m] offset 5m)
        labels:
          severity: warning
        annotations:
          summary: A job of {{ $labels.function_namespace }}/{{ $labels.function_name }} has been due for over 15 minutes.
          description: Its jobs come faster than they run, or it gets no instance. They die at their greatest age.
