module tenantry/runtimes/go

go 1.21
