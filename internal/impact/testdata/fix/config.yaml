renames:
  - {subject: acme_queue, path: size, to: capacity}
  - {subject: acme_queue, path: alarm, to: alert}
  - {subject: acme_topic, to: acme_channel}
