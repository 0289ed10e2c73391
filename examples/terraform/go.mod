// This file keeps the example out of the project's own module. examples/start adds the requirements.
module example.com/terraform-provider-acme
