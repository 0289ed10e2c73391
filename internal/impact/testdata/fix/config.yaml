renames:
  - {subject: acme_queue, path: size, to: capacity}
  - {subject: acme_queue, path: alarm, to: alert}
  - {subject: acme_queue, path: ttl, to: lifetime}
  - {subject: acme_queue, path: weight, to: priority}
  - {subject: acme_topic, to: acme_channel}
waivers:
  - {subject: acme_queue, path: metadata, rule: cardinality-changed, file: waived/main.tf, reason: The object is wanted.}
  - {subject: acme_queue, path: rule, rule: syntax-changed, file: waived/main.tf, reason: This module stays on the old release.}
