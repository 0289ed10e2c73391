terraform {
  required_providers {
    acme = { source = "example/acme", version = "~> 1.4" }
  }
}

resource "acme_queue" "jobs" {
  name = "jobs"
  fifo = false

  redrive {
    target = "failed-jobs" # Someone reads this queue daily.
  }
}

output "failed_jobs" {
  value = acme_queue.jobs.redrive[0].target
}
