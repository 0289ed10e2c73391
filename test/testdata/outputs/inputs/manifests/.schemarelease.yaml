waivers:
  - {subject: policy/v1beta1/PodDisruptionBudget, address: shop/web, reason: It is deleted before the upgrade.}
