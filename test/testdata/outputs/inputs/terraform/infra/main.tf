variable "region" {
  default = null
}

resource "acme_queue" "jobs" {
  name   = "jobs"
  colour = "blue"
  label  = "shop"
  region = "north"
  tag {
    key = "team"
  }
}

resource "acme_topic" "mail" {
  region = var.region
}

output "token" {
  value = acme_topic.mail.token
}

module "billing" {
  source = "example.com/test/billing/acme"
}
