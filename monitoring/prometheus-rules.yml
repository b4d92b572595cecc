# Alert rules for Bloomery's meters. Add this file to rule_files in prometheus.yml.
groups:
  - name: bloomery-guard
    rules:
      - alert: BloomeryGuardAlarm
        expr: increase(bloomery_guard_alarms_total[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "Guard {{ $labels.guard }} may have reported a stored key missing."
          runbook: docs/runbook.md
      - alert: BloomeryGuardUnreachable
        expr: bloomery_guard_state{state="unreachable"} == 1
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: "Guard {{ $labels.guard }} cannot reach Redis or its switch. Wrapped inserts may be failing."
          runbook: docs/runbook.md
      - alert: BloomeryGuardOverload
        expr: rate(bloomery_guard_lookups_total{result="overload"}[5m]) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Guard {{ $labels.guard }} is refusing lookups to protect the database."
          runbook: docs/runbook.md
      - alert: BloomeryGuardLagging
        expr: bloomery_guard_state{state="lagging"} == 1
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "Guard {{ $labels.guard }} is behind the database, so all lookups pass through."
          runbook: docs/runbook.md
      - alert: BloomeryGuardNotFiltering
        expr: bloomery_guard_state{state=~"loading|distrusted|off"} == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Guard {{ $labels.guard }} has been {{ $labels.state }} for 15 minutes."
          runbook: docs/runbook.md
      - alert: BloomeryGuardRebuildsFailing
        expr: increase(bloomery_guard_rebuilds_total{result="failed"}[15m]) > 2
        labels:
          severity: warning
        annotations:
          summary: "Guard {{ $labels.guard }} cannot rebuild its filters."
          runbook: docs/runbook.md
      - alert: BloomeryGuardBarrierTimeouts
        expr: rate(bloomery_guard_barrier_timeouts_total[5m]) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Guard {{ $labels.guard }} keeps waiting too long for the change log."
          runbook: docs/runbook.md
      - alert: BloomeryGuardResyncs
        expr: increase(bloomery_guard_resyncs_total[1h]) > 3
        labels:
          severity: warning
        annotations:
          summary: "Guard {{ $labels.guard }} keeps losing its place in the change log. Each time costs a table scan."
          runbook: docs/runbook.md
  - name: bloomery-filter
    rules:
      - alert: BloomeryFilterSaturated
        expr: bloomery_filter_saturated == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Filter {{ $labels.filter }} holds more keys than it was sized for."
          runbook: docs/runbook.md
      - alert: BloomeryFilterNotReady
        expr: bloomery_filter_state{state="ready"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Filter {{ $labels.filter }} answers UNKNOWN."
          runbook: docs/runbook.md
  - name: bloomery-dedup
    rules:
      - alert: BloomeryDedupLostClaims
        expr: increase(bloomery_dedup_lost_claims_total[5m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "Deduplicator {{ $labels.deduplicator }} lost a claim. Without a ledger, work may have run twice."
          runbook: docs/runbook-dedup.md
      - alert: BloomeryDedupNotWarm
        expr: bloomery_dedup_state{state=~"saturated|unreachable"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Deduplicator {{ $labels.deduplicator }} is {{ $labels.state }}."
          runbook: docs/runbook-dedup.md
      - alert: BloomeryListenerErrors
        expr: rate(bloomery_listener_errors_total[5m]) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Listener {{ $labels.listener }} cannot settle its messages, so they are waiting. The log has the cause."
          runbook: docs/runbook-dedup.md
      - alert: BloomeryListenerRefused
        expr: increase(bloomery_listener_refused_total[5m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "Listener {{ $labels.listener }} got a message with no usable key."
          runbook: docs/runbook-dedup.md
      - alert: BloomeryListenerAbandoned
        expr: increase(bloomery_listener_abandoned_total[5m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "Listener {{ $labels.listener }} gave up a broadcast."
          runbook: docs/runbook-dedup.md
