# Run by metrics.test.ts, through `promtool test rules`. Samples are a minute apart.
rule_files:
  - ../../deploy/alerts.yaml

tests:
  - name: a tenant that stays failed alerts once for all replicas, and one that recovers does not
    interval: 1m
    input_series:
      - series: tenantry_tenant_unsettled_seconds{job="t", instance="a", tenant="acme", phase="FAILED"}
        values: 0+60x12 stale
      - series: tenantry_tenant_unsettled_seconds{job="t", instance="b", tenant="acme", phase="FAILED"}
        values: 0+60x12 stale
      - series: tenantry_tenant_unsettled_seconds{job="t", instance="a", tenant="brief", phase="REGISTERING"}
        values: 0+60x8 stale
    alert_rule_test:
      - { alertname: TenantryTenantStuck, eval_time: 9m }
      - alertname: TenantryTenantStuck
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, job: t, tenant: acme, phase: FAILED }
            exp_annotations:
              summary: Tenant acme has been FAILED for over 10 minutes.
              description: Its lastError names the part and the cause.
      - { alertname: TenantryTenantStuck, eval_time: 13m }

  - name: a watch that is down or keeps stalling alerts, and a short outage does not
    interval: 1m
    input_series:
      - { series: 'tenantry_watch_up{instance="a", watch="functions"}', values: 1 0+0x14 }
      - { series: 'tenantry_watch_failures_total{instance="a", watch="functions"}', values: 0+12x15 }
      - { series: 'tenantry_watch_up{instance="a", watch="packages"}', values: 1+0x15 }
      - { series: 'tenantry_watch_failures_total{instance="a", watch="packages"}', values: 0+1x15 }
      - { series: 'tenantry_watch_up{instance="a", watch="namespaces"}', values: 1 1 1 1 1 0 0 1+0x8 }
      - {
          series: 'tenantry_watch_failures_total{instance="a", watch="namespaces"}',
          values: 0 0 0 0 0 12 24 24+0x8,
        }
    alert_rule_test:
      - { alertname: TenantryWatchStale, eval_time: 4m }
      - alertname: TenantryWatchStale
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a, watch: functions }
            exp_annotations:
              summary: The watch of functions on a is down or keeps breaking.
              description: Warm calls go on, but changes in the cluster are seen late or not at all.
          - exp_labels: { severity: critical, instance: a, watch: packages }
            exp_annotations:
              summary: The watch of packages on a is down or keeps breaking.
              description: Warm calls go on, but changes in the cluster are seen late or not at all.

  - name: a handover is quiet, while no leader and no replica both alert
    interval: 1m
    input_series:
      - { series: 'tenantry_leader{job="t", instance="a"}', values: 1 0 0 0 0 0 0 stale }
      - { series: 'tenantry_leader{job="t", instance="b"}', values: 0 0 1 1 0 0 0 stale }
    alert_rule_test:
      - { alertname: TenantryNoLeader, eval_time: 1m }
      - { alertname: TenantryNoLeader, eval_time: 3m }
      - alertname: TenantryNoLeader
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical, job: t }
            exp_annotations: &no-leader
              summary: No replica of Tenantry leads, or none can be scraped.
              description: The API, onboarding, builds and schedules wait for a leader.
      - alertname: TenantryNoLeader
        eval_time: 9m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: *no-leader

  - name: a history store that stays away alerts, and one that restarts does not
    interval: 1m
    input_series:
      - { series: 'tenantry_history_up{instance="a"}', values: 1 0 0 0 0 1 }
      - { series: 'tenantry_history_up{instance="b"}', values: 1 1 0 0 1 1 }
    alert_rule_test:
      - { alertname: TenantryHistoryDown, eval_time: 2m }
      - alertname: TenantryHistoryDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations:
              summary: The history store takes no writes from a.
              description: Calls go on, but most mutations are refused, and history is lost once memory for it is full.
      - { alertname: TenantryHistoryDown, eval_time: 5m }

  - name: lost history alerts once for all replicas and then clears, and a counter that restarts does not alert
    interval: 1m
    input_series:
      - { series: 'tenantry_history_lost_total{job="t", instance="a", kind="usage"}', values: 0 0 0 7+0x20 }
      - { series: 'tenantry_history_lost_total{job="t", instance="b", kind="usage"}', values: 0 0 0 1+0x20 }
      - { series: 'tenantry_history_lost_total{job="t", instance="a", kind="logs"}', values: 9 9 0+0x21 }
    alert_rule_test:
      - { alertname: TenantryHistoryLost, eval_time: 2m }
      - alertname: TenantryHistoryLost
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, job: t, kind: usage }
            exp_annotations:
              summary: History of the kind usage was lost in the last 15 minutes.
              description: It could not be stored, and reports that cover this time are incomplete.
      - { alertname: TenantryHistoryLost, eval_time: 19m }

  - name: a queue that grows old alerts once through a change of leader and clears at once, and a busy one does not
    interval: 1m
    input_series:
      - series: tenantry_job_oldest_due_seconds{job="t", instance="a", function_namespace="acme", function_name="stuck"}
        values: 0+60x17 stale
      - series: tenantry_job_oldest_due_seconds{job="t", instance="b", function_namespace="acme", function_name="stuck"}
        values: _x17 1020+60x3 stale
      - series: tenantry_job_oldest_due_seconds{job="t", instance="a", function_namespace="acme", function_name="busy"}
        values: 120+0x25
    alert_rule_test:
      - { alertname: TenantryJobQueueOld, eval_time: 15m }
      - alertname: TenantryJobQueueOld
        eval_time: 16m
        exp_alerts: &stuck
          - exp_labels: { severity: warning, job: t, function_namespace: acme, function_name: stuck }
            exp_annotations:
              summary: A job of acme/stuck has been due for over 15 minutes.
              description: Its jobs come faster than they run, or it gets no instance. They die at their greatest age.
      - alertname: TenantryJobQueueOld
        eval_time: 17m
        exp_alerts: *stuck
      - alertname: TenantryJobQueueOld
        eval_time: 18m
        exp_alerts: *stuck
      - { alertname: TenantryJobQueueOld, eval_time: 21m }

  - name: a tenant that is resumed has five minutes to catch up
    interval: 1m
    input_series:
      - series: tenantry_job_oldest_due_seconds{job="t", instance="a", function_namespace="acme", function_name="quick"}
        values: _x20 7200+0x3 stale
      - series: tenantry_job_oldest_due_seconds{job="t", instance="a", function_namespace="acme", function_name="slow"}
        values: _x20 7200+60x10
    alert_rule_test:
      - { alertname: TenantryJobQueueOld, eval_time: 20m }
      - { alertname: TenantryJobQueueOld, eval_time: 23m }
      - { alertname: TenantryJobQueueOld, eval_time: 24m }
      - alertname: TenantryJobQueueOld
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: warning, job: t, function_namespace: acme, function_name: slow }
            exp_annotations:
              summary: A job of acme/slow has been due for over 15 minutes.
              description: Its jobs come faster than they run, or it gets no instance. They die at their greatest age.

  - name: a lone job that keeps getting no instance alerts, although it is queued only now and then
    interval: 1m
    input_series:
      - series: tenantry_job_oldest_due_seconds{job="t", instance="a", function_namespace="acme", function_name="lone"}
        values: _x10 600 stale _ 780 stale _ 960 stale
    alert_rule_test:
      - { alertname: TenantryJobQueueOld, eval_time: 13m }
      - alertname: TenantryJobQueueOld
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, job: t, function_namespace: acme, function_name: lone }
            exp_annotations:
              summary: A job of acme/lone has been due for over 15 minutes.
              description: Its jobs come faster than they run, or it gets no instance. They die at their greatest age.
